import type { Typeface } from "../../../schema/theme.ts";

const widths = (thousandths: string): number[] =>
  thousandths
    .trim()
    .split(/\s+/)
    .map((width) => Number(width) / 1000);

/**
 * Advance widths in ems, from space to tilde, regular and then bold. They are those of Arimo and Gelasio, which were
 * drawn to the widths of Arial and Georgia. A table gives the browser and the server the same line breaks.
 */
const ASCII = {
  sans: [
    widths(`
      278 278 355 556 556 889 667 191 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556 556 556 278 278
      584 584 584 556 1015 667 667 722 722 667 611 778 722 278 500 667 556 833 722 778 667 778 722 667 611 722 667 944
      667 667 611 278 278 278 469 556 333 556 556 500 556 556 278 556 556 222 222 500 222 833 556 556 556 556 333 500
      278 556 500 722 500 500 500 334 260 334 584`),
    widths(`
      278 333 474 556 556 889 722 238 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556 556 556 333 333
      584 584 584 611 975 722 722 722 722 667 611 778 722 278 556 722 611 833 722 778 667 778 722 667 611 722 667 944
      667 667 611 333 278 333 584 556 333 556 611 556 611 556 333 611 611 278 278 556 278 889 611 611 611 611 389 556
      333 611 556 778 556 556 500 389 280 389 584`),
  ],
  serif: [
    widths(`
      241 331 412 643 610 817 710 215 375 375 472 643 270 374 270 469 614 430 559 552 565 528 566 502 596 566 312 312
      643 643 643 479 929 671 654 642 749 653 599 725 815 390 518 694 604 927 767 744 610 744 702 561 619 756 667 976
      710 615 602 375 469 375 643 643 500 504 560 454 574 483 325 509 582 293 292 536 286 881 591 539 571 560 410 432
      345 575 497 737 505 492 444 430 375 430 643`),
    widths(`
      254 376 510 703 641 879 799 269 447 447 482 703 328 379 328 472 701 490 626 625 649 599 648 554 676 648 367 367
      703 703 703 548 967 758 757 715 834 721 671 807 913 446 595 817 686 1023 839 820 701 820 797 649 684 833 762
      1126 809 732 689 447 472 447 703 703 500 596 646 531 663 572 393 577 680 354 346 632 344 1016 690 636 658 648
      520 513 397 677 567 863 588 562 525 500 388 500 703`),
  ],
};

const MONO = 0.6;
/** A little more than most letters of other alphabets need. */
const UNKNOWN = { lower: 0.62, upper: 0.8 };
const FULL = /[\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uff60\u{20000}-\u{3ffff}—…←-⇿]/u;

export function widthOf(character: string, face: Typeface, bold: boolean): number {
  if (character > "~") {
    if (/[\p{M}\p{Cf}]/u.test(character)) return 0;
    if (FULL.test(character)) return 1;
    if (/\p{Extended_Pictographic}/u.test(character)) return 1.25;
  }
  if (face === "mono") return MONO;
  const unaccented = character > "~" ? character.normalize("NFKD") : character;
  const known = ASCII[face][Number(bold)]?.[unaccented.charCodeAt(0) - 32];
  return known ?? (character === character.toLowerCase() ? UNKNOWN.lower : UNKNOWN.upper);
}
