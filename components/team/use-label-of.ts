import { usePeople } from "@/lib/client/api/team";
import type { NamedPerson } from "@/lib/domain/mentions";

/** Tells people of one name apart. A name that its bearer no longer has is given as it is. */
export function useLabelOf(): (person: NamedPerson) => string {
  const { data: team = [] } = usePeople();
  return ({ id, name }) => team.find((one) => one.id === id && one.name === name)?.label ?? name;
}
