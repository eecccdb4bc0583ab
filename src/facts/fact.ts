import type { Host } from '../host/host.ts';
import { Broken, CannotLook, NotApplicable, NotRecorded } from '../model/errors.ts';
import type { Settings } from '../model/settings.ts';

export type { Host };

export interface FactContext {
  host: Host;
  settings: Settings;
  /** Rejects when the fact is not known, which passes its outcome on to the fact or check that asked. */
  get<T>(fact: Fact<T>): Promise<T>;
}

/**
 * Something that the real programs will use. It is computed on demand, once per context. It returns when known, and
 * otherwise throws NotApplicable, CannotLook or Broken.
 */
export type Fact<T> = (context: FactContext) => T | Promise<T>;

export function factContext(host: Host, settings: Settings): FactContext {
  const gathered = new Map<Fact<unknown>, Promise<unknown>>();
  const context: FactContext = {
    host,
    settings,
    get<T>(fact: Fact<T>): Promise<T> {
      if (!gathered.has(fact)) gathered.set(fact, (async () => fact(context))());
      return gathered.get(fact) as Promise<T>;
    },
  };
  return context;
}

/** Why a fact is not known. */
export type Gap = NotApplicable | CannotLook | Broken;

export function isGap(error: unknown): error is Gap {
  return error instanceof NotApplicable || error instanceof CannotLook || error instanceof Broken;
}

export type Attempt<T> = { value: T; gap?: undefined } | { value?: undefined; gap: Gap };

/** The fact or the reason why it is not known, for a check that can judge part of its subject without it. */
export function attempt<T>(fact: Fact<T>): Fact<Attempt<T>> {
  return async ({ get }) => {
    try {
      return { value: await get(fact) };
    } catch (error) {
      if (isGap(error)) return { gap: error };
      throw error;
    }
  };
}

/** The fact, or undefined where it is not known. */
export function optional<T>(fact: Fact<T>): Fact<T | undefined> {
  return async ({ get }) => (await get(attempt(fact))).value;
}

/** For a fact that snapshots of earlier releases cannot give: it does not apply to them, so their results stay. */
export function unlessOldSnapshot<T>(fact: Fact<T>): Fact<T> {
  return ({ get }) =>
    get(fact).catch((error) => {
      throw error instanceof NotRecorded ? new NotApplicable(error.message) : error;
    });
}

/** One fact per name, such as one per unit. */
export function factFamily<Name extends string, T>(
  gather: (context: FactContext, name: Name) => T | Promise<T>,
): (name: Name) => Fact<T> {
  const members = new Map<Name, Fact<T>>();
  return (name) => {
    const member = members.get(name) ?? ((context: FactContext) => gather(context, name));
    members.set(name, member);
    return member;
  };
}

/** Nothing, where a value that takes part is itself refused or only known at run time. */
export function ifKnown<T>(judge: () => T[]): T[] {
  return unlessHidden(judge) ?? [];
}

/** Undefined where the answer is not known. */
export function unlessHidden<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (isGap(error)) return undefined;
    throw error;
  }
}
