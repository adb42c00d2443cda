import { at, attribute, childrenOf } from "./elements.ts";

/** Office's equations (ECMA-376, part 1, 22.1) as TeX. */

const named = (pairs: string): Map<string, string> =>
  new Map(pairs.split(/\s+/).map((pair) => [pair.charAt(0), `\\${pair.slice(1)} `]));

const SYMBOLS =
  named(`αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi
  πpi ρrho σsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi
  ΩOmega ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ⋃bigcup ⋂bigcap ×times ÷div ±pm ∓mp ·cdot ⋅cdot ∙cdot ≤le ≥ge ≠ne
  ≈approx ≡equiv ∝propto ∞infty ∂partial ∇nabla ∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap ∀forall ∃exists →to ←leftarrow
  ⇒Rightarrow ⇔Leftrightarrow …ldots ⋯cdots ⟨langle ⟩rangle 〈langle 〉rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ‖Vert
  \\backslash ~sim ^wedge`);
const ACCENTS = named(
  "\u0302hat \u0303tilde \u0304bar \u0305bar \u0307dot \u0308ddot \u030ccheck \u0301acute \u0300grave \u0306breve \u20d7vec",
);
const ALPHABETS = new Map(Object.entries({ "double-struck": "mathbb", script: "mathcal", fraktur: "mathfrak" }));
const FUNCTION = /^(?:(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan|cot)h|cot|sec|csc|log|ln|exp|lim|min|max|det|gcd)$/;

const escaped = (text: string): string =>
  text
    // PowerPoint stores its variables as Unicode's italic letters.
    .replace(/[\u{1d434}-\u{1d467}\u{1d6e2}-\u{1d71b}ℎ]/gu, (letter) => letter.normalize("NFKC"))
    .replaceAll("−", "-")
    .replace(/[\u200b\u2061-\u2064]/g, "")
    .replace(/./gu, (sign) => SYMBOLS.get(sign) ?? (/[{}%#&_$]/.test(sign) ? `\\${sign}` : sign));

function runTex(run: Element): string {
  const text = childrenOf(run, "t")
    .map(({ textContent }) => textContent)
    .join("");
  const setting = (name: string): string => attribute(at(run, `rPr/${name}`), "m:val") ?? "";
  if (FUNCTION.test(text)) return `\\${text} `;
  if (at(run, "rPr/nor")) return `\\text{${text.replace(/[{}$]/g, "\\$&")}}`;
  const isWord = setting("sty") === "p" && /^[a-z]{2,}$/i.test(text);
  const alphabet = ALPHABETS.get(setting("scr")) ?? (setting("sty") === "b" ? "mathbf" : isWord && "mathrm");
  // In an array of equations, an ampersand is where the rows align.
  const isInArray = (run.parentNode?.parentNode as Element | null)?.localName === "eqArr";
  const tex = isInArray ? text.split("&").map(escaped).join("&") : escaped(text);
  return alphabet ? `\\${alphabet}{${tex}}` : tex;
}

function elementTex(element: Element): string {
  const name = element.localName;
  const part = (child: string): string => texOf(at(element, child));
  const setting = (child: string): string | undefined => attribute(at(element, `${name}Pr/${child}`), "m:val");
  const script = (mark: string, child: string): string => (part(child) ? `${mark}{${part(child)}}` : "");
  const scripts = (): string => script("_", "sub") + script("^", "sup");
  const base = (): string =>
    /^(?:.|\\[a-z]+|\d+|\\left.*\\right\S+)$/iu.test(part("e")) ? part("e") : `{${part("e")}}`;
  const each = (parent: Element, separator: string): string => childrenOf(parent, "e").map(texOf).join(separator);
  switch (name) {
    case "r":
      return runTex(element);
    case "f":
      if (setting("type") === "noBar") return `\\genfrac{}{}{0pt}{}{${part("num")}}{${part("den")}}`;
      return `\\frac{${part("num")}}{${part("den")}}`;
    case "sSup":
    case "sSub":
    case "sSubSup":
      return base() + scripts();
    case "sPre":
      return `{}${scripts()}${base()}`;
    case "rad":
      return `\\sqrt${part("deg") && `[${part("deg")}]`}{${part("e")}}`;
    case "nary":
      return `${escaped(setting("chr") ?? "∫").trim()}${scripts()} ${part("e")}`;
    case "d": {
      const fence = (child: string, usual: string): string => escaped(setting(child) ?? usual) || ".";
      return `\\left${fence("begChr", "(")}${each(element, escaped(setting("sepChr") ?? "|"))}\\right${fence("endChr", ")")}`;
    }
    case "func":
      return `${part("fName")} ${part("e")}`;
    case "limLow":
      return /^\\(?:lim|min|max|underbrace.*)$/.test(part("e"))
        ? part("e") + script("_", "lim")
        : `\\underset{${part("lim")}}{${part("e")}}`;
    case "limUpp":
      return `\\overset{${part("lim")}}{${part("e")}}`;
    case "acc":
      return `${ACCENTS.get(setting("chr") ?? "\u0302")?.trim() ?? `\\overset{${escaped(setting("chr") ?? "")}}`}{${part("e")}}`;
    case "bar":
      return `\\${setting("pos") === "top" ? "over" : "under"}line{${part("e")}}`;
    case "groupChr": {
      const [side, sign] = [setting("pos") === "top" ? "over" : "under", setting("chr") ?? "⏟"];
      return `\\${side}${/[⏞⏟]/.test(sign) ? "brace" : `set{${escaped(sign)}}`}{${part("e")}}`;
    }
    case "borderBox":
      return `\\boxed{${part("e")}}`;
    case "eqArr":
      return `\\begin{aligned}${each(element, " \\\\ ")}\\end{aligned}`;
    case "m": {
      const rows = childrenOf(element, "mr").map((row) => each(row, " & "));
      return `\\begin{matrix}${rows.join(" \\\\ ")}\\end{matrix}`;
    }
    default:
      return name.endsWith("Pr") || name === "del" ? "" : texOf(element);
  }
}

const known = new WeakMap<Element, string>();

/** The TeX of an `oMath`, or of one of its arguments. */
export function texOf(element: Element | undefined): string {
  if (!element) return "";
  const tex = known.get(element) ?? childrenOf(element).map(elementTex).join("").replace(/\s+/g, " ").trim();
  known.set(element, tex);
  return tex;
}
