# Written by `npm run generate` from the service's schemas. Do not edit.
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Literal, Unpack, cast

from . import types

READ_ONLY_ACTIONS = ["find", "text"]


class Actions(ABC):
    """A method for each action."""

    @abstractmethod
    def act(self, name: str, params: Mapping[str, Any] | None = None) -> dict[str, Any]: ...

    def click(self, ref: str, **options: Unpack[types.ClickOptions]) -> types.Observation:
        """Click an element, scrolling to it first if need be; count 2 is a double click."""
        return cast(types.Observation, self.act("click", {**options, "ref": ref}))

    def hover(self, ref: str, **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Move the pointer over an element, as for a menu or a tooltip."""
        return cast(types.Observation, self.act("hover", {**options, "ref": ref}))

    def type(self, ref: str, text: str, **options: Unpack[types.TypeOptions]) -> types.Observation:
        """Replace a field's content with text; submit presses Enter afterwards."""
        return cast(types.Observation, self.act("type", {**options, "ref": ref, "text": text}))

    def select(self, ref: str, values: list[str], **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Choose options of a list, by value or else by label."""
        return cast(types.Observation, self.act("select", {**options, "ref": ref, "values": values}))

    def press(self, key: str, **options: Unpack[types.PressOptions]) -> types.Observation:
        """Press a key or a chord, such as Enter, Tab, ArrowDown or Control+a, on ref or at the keyboard focus."""
        return cast(types.Observation, self.act("press", {**options, "key": key}))

    def scroll(self, delta_y: float | None = None, **options: Unpack[types.ScrollOptions]) -> types.Observation:
        """Scroll the page, or the scrollable region at ref, by pixels; negative is up or left."""
        return cast(types.Observation, self.act("scroll", {**options, "delta_y": delta_y}))

    def click_at(self, x: float, y: float, **options: Unpack[types.ClickAtOptions]) -> types.Observation:
        """Click a point of the viewport, in pixels from its top left corner."""
        return cast(types.Observation, self.act("click_at", {**options, "x": x, "y": y}))

    def insert_text(self, text: str, **options: Unpack[types.InsertTextOptions]) -> types.Observation:
        """Insert text at the keyboard focus."""
        return cast(types.Observation, self.act("insert_text", {**options, "text": text}))

    def wait(self, **options: Unpack[types.WaitOptions]) -> types.Observation:
        """Wait for a load state, for ms milliseconds, or for text to appear or go; with text, ms is the longest wait."""
        return cast(types.Observation, self.act("wait", {**options}))

    def navigate(self, url: str, **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Open a URL in the active tab."""
        return cast(types.Observation, self.act("navigate", {**options, "url": url}))

    def back(self, **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Go back in the tab's history."""
        return cast(types.Observation, self.act("back", {**options}))

    def forward(self, **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Go forward in the tab's history."""
        return cast(types.Observation, self.act("forward", {**options}))

    def reload(self, **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Load the page again."""
        return cast(types.Observation, self.act("reload", {**options}))

    def switch_tab(self, tab: str, **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Make another tab the active one."""
        return cast(types.Observation, self.act("switch_tab", {**options, "tab": tab}))

    def close_tab(self, tab: str | None = None, **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Close a tab, by default the active one."""
        return cast(types.Observation, self.act("close_tab", {**options, "tab": tab}))

    def new_tab(self, url: str | None = None, **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Open a tab and make it the active one."""
        return cast(types.Observation, self.act("new_tab", {**options, "url": url}))

    def dialog_policy(self, policy: Literal["dismiss", "accept"], **options: Unpack[types.DialogPolicyOptions]) -> types.Observation:
        """Set how alert, confirm, prompt and beforeunload dialogs are answered from now on."""
        return cast(types.Observation, self.act("dialog_policy", {**options, "policy": policy}))

    def find(self, **options: Unpack[types.FindOptions]) -> types.FindResult:
        """Search the whole page, beyond the bounded tree, by parts of an element's text, role or name."""
        return cast(types.FindResult, self.act("find", {**options}))

    def text(self, **options: Unpack[types.TextOptions]) -> types.TextResult:
        """Read the page's text, plain or as Markdown with tables and links."""
        return cast(types.TextResult, self.act("text", {**options}))

    def upload(self, ref: str, file_ids: list[str], **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Give staged Workspace files to a file input, its label, the button that opens it, or a drop area."""
        return cast(types.Observation, self.act("upload", {**options, "ref": ref, "file_ids": file_ids}))

    def drag(self, ref: str, to_ref: str | None = None, **options: Unpack[types.DragOptions]) -> types.Observation:
        """Drag an element to another (to_ref), or by dx and dy pixels."""
        return cast(types.Observation, self.act("drag", {**options, "ref": ref, "to_ref": to_ref}))

    def drag_at(self, points: list[types.DragAtPoint], **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Press at the first point of the viewport, move through the others, and let go."""
        return cast(types.Observation, self.act("drag_at", {**options, "points": points}))

    def check(self, ref: str, checked: bool, **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Turn a checkbox, switch or radio button on or off."""
        return cast(types.Observation, self.act("check", {**options, "ref": ref, "checked": checked}))

    def fill(self, fields: list[types.FillField], **options: Unpack[types.FillOptions]) -> types.Observation:
        """Set several fields in order: text, an option or options, or true or false. submit sends their form."""
        return cast(types.Observation, self.act("fill", {**options, "fields": fields}))

    def pdf(self, **options: Unpack[types.ObserveOptions]) -> types.Observation:
        """Print the page to a PDF, which is listed in downloads."""
        return cast(types.Observation, self.act("pdf", {**options}))
