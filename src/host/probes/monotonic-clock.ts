import type { Probe } from '../host.ts';

/** Both clocks at one moment, in milliseconds. systemd stamps starts with the monotonic one, and files bear the other. */
export const bothClocks: Probe<undefined, { wall: number; monotonic: number }> = {
  id: 'both-clocks',
  run: async () => ({ wall: Date.now(), monotonic: Number(process.hrtime.bigint() / 1_000_000n) }),
};
