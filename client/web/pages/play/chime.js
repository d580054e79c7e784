// The sound of one's turn, for those who have asked for it.
import {browserNotes} from './storage.js';

const NOTES_HZ = [660, 880];
const NOTE_S = 0.12;

/** @type {AudioContext | undefined} */
let audio;

/** A browser lets sound start only from a touch or a key, so call this on each. */
export function allowSound() {
  if (!browserNotes.get('sound')) return;
  audio ??= new AudioContext();
  audio.resume();
}

export function chime() {
  allowSound();
  if (!audio || !browserNotes.get('sound')) return;
  for (const [i, frequency] of NOTES_HZ.entries()) {
    const start = audio.currentTime + i * NOTE_S;
    const tone = new OscillatorNode(audio, {frequency});
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 3 * NOTE_S);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 3 * NOTE_S);
  }
}
