import type { Installer } from './installer.ts';

export const flatcar: Installer = {
  name: 'Flatcar',
  isPresent: ({ osId }) => osId() === 'flatcar',
  readOnly: /^\/usr\//,
  owns: [
    {
      paths: /^\/usr\/share\/containerd\//,
      rewritten: 'with each update',
      permanent: () =>
        'have Ignition write the copy, and a drop-in for containerd.service that sets CONTAINERD_CONFIG to it',
    },
  ],
};
