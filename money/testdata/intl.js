// Formats the cases of intl_test.go, a JSON array on stdin, with Intl.NumberFormat.
const cases = JSON.parse(require("node:fs").readFileSync(0, "utf8"));

const answers = cases.map((c) =>
  new Intl.NumberFormat(c.Locale, {
    style: "currency",
    currency: c.Code,
    currencyDisplay: c.Style === "code" ? "code" : "symbol",
    currencySign: c.Style === "accounting" ? "accounting" : "standard",
    minimumFractionDigits: c.Digits,
    maximumFractionDigits: c.Digits,
  }).format(`${c.Minor}e-${c.Digits}`), // Intl reads a string exactly, with no float between
);

console.log(JSON.stringify({ cldr: process.versions.cldr, answers }));
