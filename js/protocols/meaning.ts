/** What sort of failure an event is. src/protocols/table.rs explains each. */
export type Meaning = "error" | "run-error" | "survivable-error" | "failed-step" | "failed-finish";
