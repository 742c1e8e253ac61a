/** The large or numerous pieces of a record, as JSON. They stand apart so that lists stay light and rows under 2 MB. */
export class Parts {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    sql.exec(`CREATE TABLE IF NOT EXISTS parts (
      owner TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (owner, kind, name))`);
  }

  put(owner: string, kind: string, value: unknown, name = ""): void {
    this.#sql.exec("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", owner, kind, name, JSON.stringify(value));
  }

  get<Value>(owner: string, kind: string, name = ""): Value | undefined {
    return this.#select<Value>("owner = ? AND kind = ? AND name = ?", owner, kind, name)[0];
  }

  /** In the order of their names. */
  all<Value>(owner: string, kind: string): Value[] {
    return this.#select("owner = ? AND kind = ? ORDER BY name", owner, kind);
  }

  bytes(owner: string, kind: string): number {
    const query = "SELECT total(length(CAST(data AS BLOB))) AS bytes FROM parts WHERE owner = ? AND kind = ?";
    return this.#sql.exec<{ bytes: number }>(query, owner, kind).one().bytes;
  }

  /** One kind, or all that the owner has. */
  delete(owner: string, kind?: string): void {
    this.#sql.exec("DELETE FROM parts WHERE owner = ? AND kind = coalesce(?, kind)", owner, kind ?? null);
  }

  #select<Value>(condition: string, ...values: string[]): Value[] {
    const rows = this.#sql.exec<{ data: string }>(`SELECT data FROM parts WHERE ${condition}`, ...values);
    return Array.from(rows, ({ data }) => JSON.parse(data));
  }
}
