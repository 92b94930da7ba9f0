import { hasPrefix, settings, type SettingRow } from "@/lib/db/schema/server";
import type { Principal } from "@/lib/domain/principal";
import type { Versioned } from "@/lib/domain/resource";
import { ResourceStore, type ResourceDeps } from "./resource-store";

interface SettingKind<Value> {
  /** Begins the id of each row. A kind that has only one row gives it the empty name. */
  prefix: string;
  noun: string;
  /** What the audit log calls the setting with this name. */
  auditTarget(name: string, value: Value): string;
  /** What the audit log says of a new value, in place of "saved". */
  auditDetail?(value: Value): string;
  limit?: { max: number; refusal: string };
}

/** A `ResourceStore` for a kind that needs no table of its own: JSON values, each under a name. */
export class SettingsStore<Value extends object> {
  private readonly rows: ResourceStore<SettingRow>;

  constructor(
    deps: ResourceDeps,
    private readonly kind: SettingKind<Value>,
  ) {
    const { prefix, noun, limit } = kind;
    this.rows = new ResourceStore(deps, {
      table: settings,
      noun,
      audit: (change, row) => ({
        action: "settings.changed",
        target: kind.auditTarget(this.nameOf(row), this.valueOf(row)),
        detail:
          change === "deleted" ? "removed" : (kind.auditDetail?.(this.valueOf(row)) ?? "saved"),
      }),
      limit: limit && { ...limit, among: () => hasPrefix(prefix) },
    });
  }

  /** By name. */
  async all(): Promise<Map<string, Value & Versioned>> {
    const rows = await this.rows.list({ where: hasPrefix(this.kind.prefix) });
    return new Map(rows.map((row) => [this.nameOf(row), this.versionedValueOf(row)]));
  }

  async find(name: string): Promise<(Value & Versioned) | undefined> {
    const row = await this.rows.find(this.kind.prefix + name);
    return row && this.versionedValueOf(row);
  }

  async put(
    actor: Principal,
    name: string,
    build: (stored: Value | undefined) => Value,
    expectedVersion?: number,
  ): Promise<Value & Versioned> {
    const id = this.kind.prefix + name;
    const row = await this.rows.put(
      actor,
      id,
      (stored) => ({ id, value: build(stored && this.valueOf(stored)) }),
      expectedVersion,
    );
    return this.versionedValueOf(row);
  }

  remove(actor: Principal, name: string, expectedVersion?: number): Promise<void> {
    return this.rows.remove(actor, this.kind.prefix + name, expectedVersion);
  }

  private nameOf({ id }: SettingRow): string {
    return id.slice(this.kind.prefix.length);
  }

  private valueOf({ value }: SettingRow): Value {
    return value as Value;
  }

  private versionedValueOf(row: SettingRow): Value & Versioned {
    return { ...this.valueOf(row), version: row.version };
  }
}
