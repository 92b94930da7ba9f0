import { awaitsModel } from "../conversation";
import type { Operation } from "../operation";

/** Keeps an agent from calling while its model is down, or an outage has paused its tree. */
export const outage: Operation = {
  plan(agent) {
    const isPaused = agent.tree.root.session.outagePause && awaitsModel(agent);
    return agent.session.hold || isPaused ? "park" : undefined;
  },
};
