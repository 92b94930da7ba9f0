import type { UseMutationResult } from "@tanstack/react-query";

export type Mutation<Input = void, Answer = unknown> = UseMutationResult<Answer, Error, Input>;
