// The one line that tells the player what is happening, or what went wrong.

import { element, setText } from './dom.js';

const MILLISECONDS_SHOWN = 6000;
const LONGEST_TEXT = 400;

let timer: number | undefined;

function show(text: string, kind: 'news' | 'progress' | 'error'): void {
  clearTimeout(timer);
  setText('notice-text', text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
  element('notice').hidden = false;
  element('notice').classList.toggle('error', kind === 'error');
  element('progress').hidden = kind !== 'progress';
}

export function clearNotice(): void {
  element('notice').hidden = true;
}

export function tell(text: string): void {
  show(text, 'news');
  timer = window.setTimeout(clearNotice, MILLISECONDS_SHOWN);
}

/** Resolves once the browser has had a chance to paint it. */
export async function showProgress(text: string, share: number): Promise<void> {
  show(text, 'progress');
  (element('progress') as HTMLProgressElement).value = share;
  await new Promise((resolve) => setTimeout(resolve, 20));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** It stays until the player next uses a panel. */
export function reportError(error: unknown): void {
  show(messageOf(error), 'error');
}

export function clearError(): void {
  if (element('notice').classList.contains('error')) clearNotice();
}
