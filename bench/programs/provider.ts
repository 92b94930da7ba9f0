// The fan-out through a provider package alone.
import { bareLoop } from "../workload/bare-loop";
import { compete } from "../workload/compete";
import { providerConversation } from "../workload/provider-conversation";

await compete(bareLoop(providerConversation));
