import { guestRoot } from './image.ts';
import { defaultPlatform } from './platforms.ts';

console.log(`# lab: guests start from ${await guestRoot(defaultPlatform())}`);
