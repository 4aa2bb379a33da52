// Syntax colouring. It reads a whole file, since a comment or a string may span lines.

const SLASHES = /\/\/.*|\/\*[^]*?\*\//;
const QUOTED = /"(?:\\.|[^"\\\n])*"/;
const CHARACTER_LITERAL = /'(?:\\.|[^'\\\n])+'/;
const NEVER = /(?!)/;

const syntax = (comments, strings, keywords) => new RegExp(Object.entries({ comment: comments, string: strings, keyword: [keywords] })
  .map(([kind, patterns]) => `(?<${kind}>${patterns.map((pattern) => pattern.source).join("|")})`).join("|"), "gm");

const SYNTAXES = [
  [/\.go$/, syntax([SLASHES], [QUOTED, CHARACTER_LITERAL, /`[^`]*`/], /\b(?:if|else|for|range|switch|select|case|default|fallthrough|return|break|continue|goto|func|go|defer)\b/)],
  [/\.[ch]$/, syntax([SLASHES], [QUOTED, CHARACTER_LITERAL], /^[ \t]*#[ \t]*\w+|\b(?:if|else|do|while|for|switch|case|default|return|break|continue|goto)\b/)],
  [/\.while$/, syntax([SLASHES, /#.*/], [NEVER], /\b(?:if|else|then|do|end|while|read|print|assert|input|skip|par|atomic|await)\b/)],
  [/\.pga$/, syntax([/\/\/.*/], [NEVER], NEVER)],
  [/\.(dot|gv)$/, syntax([SLASHES, /^#.*/], [QUOTED], NEVER)],
  [/\.(mmd|mermaid|md)$/, syntax([/^[ \t]*%%.*/], [QUOTED], NEVER)],
  [/\.(puml|plantuml)$/, syntax([/^[ \t]*'.*|\/'[^]*?'\//], [QUOTED], NEVER)],
  [/./, syntax([/<!-{2}[^]*?-->/], [QUOTED], NEVER)],
];

// tokensOf gives each line of a file as [text, kind] pairs. Plain text has no kind.
function tokensOf(name, lines) {
  const [source, tokens] = [lines.join("\n"), [[]]];
  const add = (text, kind) => text.split("\n").forEach((piece, i) => (i === 0 ? tokens.at(-1).push([piece, kind]) : tokens.push([[piece, kind]])));
  let done = 0;
  for (const match of source.matchAll(SYNTAXES.find(([names]) => names.test(name.toLowerCase()))[1])) {
    add(source.slice(done, match.index));
    add(match[0], Object.keys(match.groups).find((kind) => match.groups[kind]));
    done = match.index + match[0].length;
  }
  add(source.slice(done));
  return tokens;
}

const coloured = (tokens) => tokens.map(([text, kind]) => (kind ? h(`span.${kind}`, text) : text));
const highlight = (name, lines) => tokensOf(name, lines).map(coloured);
