import type { Sourced } from '../../model/evidence.ts';
import { type Fact, optional } from '../fact.ts';
import type { ConfigOverview } from './runtime.ts';
import { ofRuntime, runtime } from './selection.ts';

export interface RuntimeOverview extends Omit<ConfigOverview, 'settings'> {
  settings: [string, Sourced<unknown>][];
}

export const runtimeOverview: Fact<RuntimeOverview> = async ({ get }) => {
  const { socket, listener } = await get(runtime);
  const [overview, driver] = await Promise.all([get(ofRuntime('overview')), get(optional(ofRuntime('driver')))]);
  const settings = Object.entries({
    socket: { value: socket, source: listener?.source },
    'cgroup driver': driver && { value: driver.value, source: driver.source },
    ...overview.settings,
  }).flatMap(([name, setting]): RuntimeOverview['settings'] => (setting ? [[name, setting]] : []));
  return { ...overview, settings };
};
