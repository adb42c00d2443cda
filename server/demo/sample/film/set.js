// The cast and the desert. Every shot draws from here, so Dusty is the same in all nine.
// A figure stands on its origin. `move` is the CSS animation of each joint.
const joint = (x, y, move, parts) => `<g transform="translate(${x} ${y})"><g style="${move ?? ""}">${parts}</g></g>`;
const put = (x, y, scale, parts, move) => `<g transform="translate(${x} ${y}) scale(${scale})"><g style="${move ?? ""}">${parts}</g></g>`;
const glow = (radius, colour) => `<circle r="${radius}" fill="url(#${colour})"/>`;
const cell = `${glow(90, "amber")}<rect x="-6" y="-29" width="12" height="8" fill="#cfd3cc"/>
  <rect x="-14" y="-23" width="28" height="46" rx="5" fill="#ffd35c"/><path d="M3-15-7 3h6l-2 12L7-3H1z" fill="#7a3b12"/>`;
const WALK = {
  body: "animation: bob .6s ease-in-out infinite alternate",
  front: "animation: step .6s ease-in-out infinite alternate",
  back: "animation: drag .6s ease-in-out infinite alternate",
  arm: "animation: reach 1.2s ease-in-out infinite alternate",
};

function dusty(move = {}) {
  const boot = `<path d="M-15 118h30v20l24 8v14h-54z" fill="#3a2119"/><path d="m-27 143 4 5 8 1-8 3-4 6-1-7-6-2 6-2z" fill="#d9a441"/>`;
  const head = `<rect x="-8" y="-14" width="16" height="24" fill="#39423f"/>
    <rect x="-42" y="-92" width="88" height="68" rx="16" fill="#93a58e"/>
    <path d="M-42-70q22-4 20 18t10 28h-14q-16 0-16-16z" fill="#a5552c"/>
    <path d="m-14-66 16 16m0-16-16 16" stroke="#1d2422" stroke-width="5" stroke-linecap="round"/>
    <circle cx="26" cy="-58" r="15" fill="#1d2422"/>
    ${joint(26, -58, move.eye, `${glow(44, "green")}<circle r="9" fill="#b6ff7a"/><circle cx="2" r="3.5" fill="#fff"/>`)}
    <path d="M-8-30h48" stroke="#efe6cc" stroke-width="10" stroke-dasharray="7 3"/>
    ${joint(-24, -26, "animation: jaw 1.1s ease-in-out infinite alternate", `<path d="M0 0h8l4 8h56v8q0 6-8 6H8q-8 0-8-8z" fill="#74856f"/><path d="M24 5h40" stroke="#efe6cc" stroke-width="7" stroke-dasharray="7 10"/><circle cx="3" r="5" fill="#39423f"/>`)}
    <path d="M-40-92q0-52 22-50 20 12 40 0 22-2 22 50z" fill="#5b3420"/><path d="M-40-103h84v12h-84z" fill="#d9a441"/>
    <path d="M-92-108q20 18 94 14t94-14q-8 32-94 30t-94-30z" fill="#6e4026"/><circle cx="18" cy="-121" r="4" fill="#24130c"/>`;
  const arm = `<path d="M0 0v62" stroke="#74856f" stroke-width="20" stroke-linecap="round"/>
    <path d="M-4 60v52m8-52v52" stroke="#efe6cc" stroke-width="5"/><circle cy="62" r="10" fill="#39423f"/>
    <path d="M-13 138v-22h26v22M0 116v26" fill="none" stroke="#93a58e" stroke-width="7" stroke-linecap="round" stroke-linejoin="round"/>
    ${move.cell === undefined ? "" : joint(0, 158, move.cell, cell)}`;
  return `<ellipse rx="90" ry="9" fill="#0004"/>
    ${joint(-18, -160, move.back, `<path d="M0 0v122" stroke="#efe6cc" stroke-width="9"/><circle cy="64" r="10" fill="#39423f"/>${boot}`)}
    ${joint(18, -160, move.front, `<path d="M0 0v122" stroke="#74856f" stroke-width="22"/><circle cy="64" r="13" fill="#39423f"/>${boot}`)}
    ${joint(0, -160, move.body, `<path d="M-40-120q-70 0-66 64t62 34z" fill="#8a6a45"/><path d="m-88-96-18-44m-8 4 16-8" stroke="#93a58e" stroke-width="8"/>
      <rect x="-38" y="-120" width="76" height="128" rx="12" fill="#39423f"/><path d="M-30-24h60m-60 12h60" stroke="#efe6cc" stroke-width="5"/>
      <path d="M-26-138h52l42 96-18-8-8 18-16-14-14 16-16-16-16 20-14-18-18 14-4-18-12 4z" fill="#b5382b"/>
      <path d="M-56-70H56" stroke="#f0c987" stroke-width="7"/><path d="M-50-84H50" stroke="#24505a" stroke-width="5"/>
      <rect x="-22" y="-120" width="42" height="22" rx="4" fill="#1d2422" stroke="#93a58e" stroke-width="3"/><rect x="21" y="-113" width="4" height="8" fill="#93a58e"/>
      <rect x="-18" y="-116" width="6" height="14" fill="#ff5a45" style="${move.gauge ?? "animation: blink .8s steps(1) infinite"}"/>
      ${joint(4, -138, move.head, head)}${joint(40, -112, move.arm, arm)}`)}`;
}

const pip = (light, move) => `<ellipse rx="56" ry="7" fill="#0004"/><circle cy="-24" r="24" fill="#1d2422"/><circle cy="-24" r="9" fill="#93a58e"/>
  ${joint(0, -30, move, `<path d="M0-84q0-24 16-30" fill="none" stroke="#93a58e" stroke-width="4"/>
    <rect x="-46" y="-88" width="92" height="86" rx="30" fill="#5f9aa6"/><rect x="-36" y="-70" width="66" height="38" rx="16" fill="#16262b"/>
    <g style="${light}">${joint(-3, -50, "", glow(130, "amber"))}<g fill="#ffd35c"><circle cx="-17" cy="-51" r="8"/><circle cx="11" cy="-51" r="8"/><circle cx="16" cy="-114" r="7"/></g></g>`)}`;

const cactus = `<path d="M0 0v-170M0-60q-44 0-44-66M0-88q40 0 40-56" fill="none" stroke="#2b1d33" stroke-width="24" stroke-linecap="round"/>`;
const wreck = `<g fill="none" stroke="#2b1d33" stroke-width="10"><path d="M0-70q0-190 80-180t50 170M110-80q10-180 90-160t30 170"/>
  <circle cx="20" cy="-56" r="56"/><path d="M-36-56H76M20-112V0m-40-96 80 80m0-80-80 80" stroke-width="5"/></g><path d="m-10-120 300 50v70H60z" fill="#3d2638"/>`;
const SKIES = {
  dusk: ["#45285e", "#e2604a", "#ffc46b", "#8f3f4a", "#6b3040"],
  night: ["#0b1030", "#232c63", "#4f5a96", "#262a55", "#34345e"],
  dawn: ["#4f86b5", "#f5b58e", "#fff0bf", "#c57763", "#a9604b"],
};

/** Draws a shot. `camera` is its CSS animation, and `drift` moves the land past a walker. */
function scene({ sky, sun = [930, 430], camera = "animation: push 5s linear both", drift = "" }, actors) {
  const [top, middle, low, far, ground] = SKIES[sky];
  const specks = (count, height, style) => Array.from({ length: count }, (_, n) =>
    `<circle cx="${(n * 397) % 1400}" cy="${(n * n * 61) % height}" r="${1 + (n % 3) * 0.7}" fill="#fff3d6" style="${style(n)}"/>`).join("");
  const halo = (id, colour) => `<radialGradient id="${id}"><stop stop-color="${colour}" stop-opacity=".7"/><stop offset="1" stop-color="${colour}" stop-opacity="0"/></radialGradient>`;
  document.body.innerHTML = `<style>
    body { margin: 0; overflow: hidden } svg { display: block }
    @keyframes push { to { scale: 1.07 } } @keyframes blink { 50% { opacity: .3 } }
    @keyframes bob { from { rotate: 3deg } to { rotate: 8deg; translate: 0 7px } } @keyframes jaw { to { rotate: 9deg } }
    @keyframes step { from { rotate: -20deg } to { rotate: 14deg } } @keyframes drag { from { rotate: 24deg } to { rotate: -4deg } }
    @keyframes reach { from { rotate: -88deg } to { rotate: -76deg } } @keyframes drift { to { translate: -300px } }
    @keyframes on { from { opacity: 0 } } @keyframes off { to { opacity: 0 } }
  </style><svg viewBox="0 0 1280 720">${halo("green", "#9dff5c")}${halo("amber", "#ffc247")}
    <linearGradient id="sky" x2="0" y2="1"><stop stop-color="${top}"/><stop offset=".5" stop-color="${middle}"/><stop offset=".75" stop-color="${low}"/></linearGradient>
    <g style="transform-origin: 640px 360px; ${camera}"><rect width="1280" height="720" fill="url(#sky)"/>
    ${sky === "night" ? specks(50, 400, () => "opacity: .7") : ""}<circle cx="${sun[0]}" cy="${sun[1]}" r="${sky === "night" ? 44 : 130}" fill="#fff0c4"/>
    <path d="M0 470h70l30-90h130l24 70 90 40 330 14 400-24 30-70h70l20 50 86 20v240H0z" fill="${far}"/>
    <path d="M0 540q320-36 640-10t640-6v196H0z" fill="${ground}"/>
    <g style="${drift}">${put(150, 545, 0.7, cactus)}${put(1170, 540, 0.5, cactus)}${put(1420, 560, 0.9, cactus)}</g>
    ${actors}${specks(16, 700, (n) => `opacity: .3; animation: drift ${4 + (n % 4)}s linear infinite`)}</g></svg>`;
}
