import { startModel, type Script, type ScriptedModel } from "@/e2e/support/model";

/** The tests' model, without the record of its requests, which a long run has no memory for. */
export async function startForgetfulModel(script: Script, titles?: Script): Promise<ScriptedModel> {
  const model = await startModel((request) => {
    model.requests.length = 0;
    return script(request);
  }, titles);
  return model;
}
