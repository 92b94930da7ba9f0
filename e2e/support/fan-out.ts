import { finish } from "./agents";
import { gate, startModel } from "./model";

/**
 * A model that delegates one task for each label, and answers with the results that it was given.
 * Its children wait at `held`, unless that is opened.
 */
export async function startFanOut(labels: string[]) {
  const held = gate();
  const model = await startModel(async ({ firstUser, called, userTexts }) => {
    const label = labels.find((name) => firstUser.includes(`Look into ${name}.`));
    if (label) {
      await held.pass();
      return finish(`found-${label}`);
    }
    if (called.length === 0) {
      return {
        calls: labels.map((name) => ["delegate", { label: name, task: `Look into ${name}.` }]),
      };
    }
    const found = userTexts.join().match(/found-\w+/g) ?? [];
    return found.length < labels.length ? "Waiting." : `Results: ${found.toSorted().join(" ")}`;
  });
  const childRequests = () => model.requests.filter((r) => r.firstUser.includes("Look into"));
  return { ...model, held, childRequests };
}
