"""AddName, AllowName and BlockName. They need the admin token."""

from functools import partial

from mamba.jobs import as_http_errors
from mamba.server import Next, Outcome
from mamba_jensenlab.changelog import Entry
from mamba_jensenlab.service.action import Action
from mamba_jensenlab.service.form import Form, integer


class EditAction(Action):
    queue = "parse"

    def run(self, form: Form) -> Outcome:
        self.server.require_admin(self.request)
        # A change can take seconds, so it stays off the workers that tagging needs.
        return Next("download", partial(self._apply, self.entry(form)), lane="dictionary")

    def entry(self, form: Form) -> Entry:
        return Entry(str(self.segment), form.required("name"), form.required("document_id"))

    def _apply(self, entry: Entry) -> Outcome:
        with as_http_errors():
            self.plugin.curation.apply([entry])
        return self.reply(f"{entry.action} succeeded.")


class AddName(EditAction):
    segment = "AddName"

    def entry(self, form: Form) -> Entry:
        entry = super().entry(form)
        return entry._replace(
            entity_type=integer("entity_type", form.required("entity_type")),
            identifier=form.required("entity_identifier"),
        )


class AllowName(EditAction):
    segment = "AllowName"


class BlockName(EditAction):
    segment = "BlockName"
