/** Records a fault that no caller is waiting for. Fields hold ids, never content or secrets. */
export type Log = (event: string, fields: Record<string, string | number>) => void;
