export { unpacked } from '../harness/debian.ts';

/** Unstable has containerd 2, but changes from day to day, so it is only tried on request. */
export const SUITES = (process.env.PREFLIGHT_LAB_SUITES ?? 'bookworm trixie').split(' ');
