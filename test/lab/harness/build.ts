import { guestRoot } from './image.ts';

console.log(`# lab: guests start from ${await guestRoot()}`);
