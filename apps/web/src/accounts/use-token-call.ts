import { useRef } from 'react';
import { problemOf } from '../api/api-error';

/**
 * Runs a call that uses up a mailed token. After a try whose answer was lost, a refusal of the token most likely means
 * that this try went through. An expired token is refused in the same words, so the page cannot be certain.
 */
export function useTokenCall(): (call: Promise<unknown>) => Promise<'done' | 'done earlier'> {
  const wasAnswerLost = useRef(false);
  return async (call) => {
    try {
      await call;
      return 'done';
    } catch (error) {
      const problem = problemOf(error);
      if (wasAnswerLost.current && problem?.field === 'token') return 'done earlier';
      if ((problem?.status ?? 500) >= 500) wasAnswerLost.current = true;
      throw error;
    }
  };
}
