"""The table of commands: all that the page, or a program, may ask of a project in JSON."""

from pkgutil import resolve_name

from engine.projects.command import Command

_TABLE = (  # a module in this folder, and a class in it
    "marking:MarkStroke",
    "marking:MarkLoop",
    "marking:TraceCrack",
    "marking:PickLoss",
    "marking:GrowMarks",
    "erasing:Erase",
    "erasing:EraseLoop",
    "erasing:DropBlob",
    "proposals:Propose",
    "proposals:Dab",
    "proposals:ForgetDabs",
    "proposals:AcceptProposal",
    "proposals:DiscardProposal",
    "review:Accept",
    "review:Revert",
    "review:Reopen",
    "review:FinishLoss",
    "steering:AddSteer",
    "steering:FillAutomatically",
    "steering:WithdrawSteer",
    "steering:WithdrawClones",
    "settings:ChangeSettings",
    "settings:AddClass",
    "settings:ChangeClass",
    "settings:RemoveClass",
    "alternatives:Keep",
    "alternatives:Recall",
    "alternatives:Discard",
    "history:Act",
    "history:WriteNotes",
)
COMMANDS: tuple[type[Command], ...] = tuple(resolve_name(f"{__name__}.{row}") for row in _TABLE)
