import type { Probe } from '../host.ts';

/** In bytes. What is `available` includes the caches that the kernel can drop. */
export const memoryFigures: Probe<undefined, { total: number; available: number }> = {
  id: 'memory-figures',
  async run() {
    const { mem } = await import('systeminformation/mem');
    const { total, available } = await mem();
    return { total, available };
  },
};
