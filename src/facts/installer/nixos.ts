import { changeIn, type Installer } from './installer.ts';

export const nixos: Installer = {
  name: 'NixOS',
  isPresent: ({ osId, has }) => osId() === 'nixos' || has('/etc/NIXOS'),
  readOnly: /^\/nix\/store\//,
  owns: [
    {
      paths: /^\/nix\/store\/|^\/etc\/systemd\/system\//,
      rewritten: 'at each nixos-rebuild',
      permanent: changeIn('configuration.nix, and run nixos-rebuild switch'),
    },
  ],
};
