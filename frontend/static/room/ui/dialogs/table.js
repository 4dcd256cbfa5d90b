/** Asks for the .rule file of a table that the server lacks. */

import { useWork, WorkError } from "../../../shared/forms.js";
import { TableField } from "../../../shared/rule-files.js";
import { html } from "../../../shared/ui.js";

/** @param {string} name @param {(table: string) => unknown} take */
export function tableDialog(name, take) {
  function View() {
    const work = useWork();
    return html`
      <p>This pattern runs under the rule table <strong><bdi>${name}</bdi></strong>, which this server does not have.
        Give its .rule file here, or drop it on the page. It is often found beside the pattern, or in Golly's Rules folder.</p>
      <${TableField} label="${name}.rule" wanted=${name} take=${take} run=${work.run} />
      <${WorkError} work=${work} />`;
  }
  return { title: "A rule table is needed", View };
}
