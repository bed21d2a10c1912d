"""The tools of the one notebook named at launch. None takes an owner or a notebook's name."""

from typing import Annotated

from pydantic import Field

from atlas.notebook import Index, Notebook, Recall, Remembered

Sentence = Annotated[str, Field(description="One short sentence that makes sense on its own, with names and dates.")]


class NotebookTools:
    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook

    def index(self) -> Index:
        """Load this first: the user's instructions, and one short line for each note."""
        return self._notebook.index()

    def recall(self, question: str) -> Recall:
        """Get the user's instructions, and up to eight notes that bear on a question. There may be none."""
        return self._notebook.recall(question)

    def remember(
        self,
        text: Sentence,
        instruction: Annotated[bool, Field(description="Only for a rule that the user wants always followed.")] = False,
        insist: Annotated[
            bool, Field(description="Only if it was taken for a note that means something else.")
        ] = False,
    ) -> Remembered:
        """Save a note unless it is already there. If one of the similar notes is now wrong, replace it."""
        return self._notebook.remember(text, instruction=instruction, origin="assistant", insist=insist)

    def replace(self, id: str, text: Sentence) -> Remembered:
        """Put a new wording in a note's place. The old one stays as history."""
        return self._notebook.replace(id, text, origin="assistant", insist=True)

    def forget(self, id: str) -> str:
        """Delete an entry for good, with its history."""
        self._notebook.require_enabled()  # Its owner may tidy a disabled notebook; an assistant may not.
        self._notebook.forget(id)
        return f"Forgot {id}."
