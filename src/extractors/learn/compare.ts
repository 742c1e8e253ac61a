import { pointerTo } from "../../text/json-pointer.ts";
import { type Scalar, squash } from "../notation.ts";

export interface Difference {
  path: string;
  given: unknown;
  read: unknown;
}

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

export function leavesOf(value: unknown): Scalar[] {
  if (isContainer(value)) return Object.values(value).flatMap(leavesOf);
  return value === null || value === undefined || value === "" ? [] : [value as Scalar];
}

export const childOf = (value: unknown, key: string): unknown =>
  isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined;

/** Where what was read is not what the example gave. Rows beyond the example's last count once. */
export function differences(given: unknown, read: unknown, path = ""): Difference[] {
  if (leavesOf(given).length === 0 && leavesOf(read).length === 0) return [];
  if (Array.isArray(given) && Array.isArray(read) && read.length > given.length)
    return [{ path, given, read }, ...differences(given, read.slice(0, given.length), path)];
  if (isContainer(given) && isContainer(read)) {
    const keys = Object.keys({ ...given, ...read });
    return keys.flatMap((key) => differences(childOf(given, key), childOf(read, key), pointerTo(path, key)));
  }
  const isSame =
    typeof given === "string" && typeof read === "string" ? squash(given) === squash(read) : given === read;
  return isSame ? [] : [{ path, given: given ?? null, read: read ?? null }];
}
