import escapeHtml from 'escape-html';

/** Markup that is safe to put in a page as it is. */
export class Html {
  constructor(readonly markup: string) {}
}

type Piece = string | Html | Html[];

function markupOf(piece: Piece): string {
  if (typeof piece === 'string') return escapeHtml(piece);
  return Array.isArray(piece) ? piece.map(markupOf).join('') : piece.markup;
}

/** A template whose strings are escaped. */
export function html(template: TemplateStringsArray, ...pieces: Piece[]): Html {
  return new Html(String.raw({ raw: template }, ...pieces.map(markupOf)));
}
