import type { Fact } from '../../../facts/fact.ts';
import { containerdConfigs } from '../../../facts/runtime/containerd/config.ts';
import { PLUGINS } from '../../../facts/runtime/containerd/releases.ts';
import type { Fix } from '../../../model/fix.ts';
import { type Change, configFix, placeOf, setKey } from './edits.ts';

/** Gives a pause image to a containerd whose config names none. */
export function containerdPauseFix(image: string): Fact<Fix> {
  const change: Change = (draft, before) => {
    const { path, keys } = placeOf(before, 'runtime');
    if (!keys.includes(PLUGINS.runtime)) return setKey('runtime', ['sandbox_image'], image)(draft, before);
    draft.set(path, ['plugins', PLUGINS.images, 'pinned_images', 'sandbox'], image);
    return `Set sandbox = "${image}" under [plugins."${PLUGINS.images}".pinned_images] in ${path}`;
  };
  return async ({ get }) =>
    configFix((await get(containerdConfigs))[0], [change], ({ sandboxImage }) => sandboxImage?.value === image);
}
