"""What the routes answer with. The page's types are generated from these."""

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel


class Answer(BaseModel):
    """A response, whose fields have JavaScript's spelling in JSON."""

    model_config = ConfigDict(
        alias_generator=to_camel, populate_by_name=True, from_attributes=True, frozen=True
    )


class Picture(Answer):
    """What the page needs to lay out a picture's tiles."""

    width: int
    height: int
    top_level: int
