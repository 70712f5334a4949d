// Runs before the page's own scripts. It times a gesture, up to the last answer or drawn tile.

const QUIET_MS = 400;
const [plainFetch, plainDraw] = [window.fetch, CanvasRenderingContext2D.prototype.drawImage];
let [waiting, started, last, trial] = [0, 0, 0, 0];

window.fetch = async (...request) => {
  const [url, asked] = [String(request[0]), performance.now()];
  if (url.includes("/progress")) return plainFetch(...request);
  waiting += 1;
  try {
    return await plainFetch(...request);
  } finally {
    waiting -= 1;
    if (url.includes("/assessment")) trial = performance.now() - asked;
    else last = performance.now();
  }
};

CanvasRenderingContext2D.prototype.drawImage = function (...picture) {
  plainDraw.apply(this, picture);
  last = performance.now();
};

for (const gesture of ["pointerup", "change"])
  addEventListener(gesture, () => (started = last = performance.now()), true);

window.stopwatch = async () => {
  while (waiting || performance.now() - last < QUIET_MS) await new Promise((resolve) => setTimeout(resolve, 50));
  return { seconds: (last - started) / 1000, trial: trial / 1000 };
};
