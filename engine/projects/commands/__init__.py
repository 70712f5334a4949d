"""The table of commands: all that the page, or a program, may ask of a project in JSON."""

from engine.projects.command import Command
from engine.projects.commands import (
    alternatives,
    history,
    marking,
    proposals,
    review,
    settings,
    steering,
)

COMMANDS: tuple[type[Command], ...] = (
    marking.MarkStroke,
    marking.MarkLoop,
    marking.TraceCrack,
    marking.Erase,
    marking.GrowMarks,
    proposals.Propose,
    proposals.AcceptProposal,
    proposals.DiscardProposal,
    review.Accept,
    review.Revert,
    review.Reopen,
    review.FinishLoss,
    steering.AddSteer,
    steering.WithdrawSteer,
    settings.ChangeSettings,
    settings.AddClass,
    settings.ChangeClass,
    settings.RemoveClass,
    alternatives.Keep,
    alternatives.Recall,
    alternatives.Discard,
    history.Act,
    history.WriteNotes,
)
