// Measures a page on a narrow screen, with each table scrolled to its end.
"use strict";

// Returns a line for each fault, and a last one that tells what was measured.
function measure(page) {
    const lines = [];
    const width = page.documentElement.clientWidth;
    const box = element => element.getBoundingClientRect();
    const inView = element => box(element).left >= 0 && box(element).right <= width + 1;

    if (page.documentElement.scrollWidth > width)
        lines.push("the page is wider than the screen");
    for (const element of page.querySelectorAll("svg, .legend li"))
        if (!inView(element))
            lines.push(`out of view: ${element.getAttribute("aria-label") || element.textContent}`);

    let scrolled = 0;
    for (const table of page.querySelectorAll("table")) {
        const headings = [...table.rows[0].cells];
        const name = headings.map(cell => cell.textContent.trim()).join(", ");
        table.parentElement.scrollLeft = table.parentElement.scrollWidth;
        scrolled += table.parentElement.scrollLeft > 0;
        // A doubt has a row of its own, in which its text must stay in view.
        if (![...table.rows].every(row => inView(row.querySelector("div") || row.cells[0])))
            lines.push(`the first column is out of view: ${name}`);
        const first = headings[0], last = headings[headings.length - 1];
        if (!inView(last) || box(last).left < box(first).right - 1)
            lines.push(`the last column cannot be seen whole: ${name}`);
        if (getComputedStyle(first).backgroundColor.startsWith("rgba"))
            lines.push(`other columns show through the first: ${name}`);
    }
    return [...lines, `${page.defaultView.innerWidth} px, ${scrolled ? "some" : "no"} tables scroll`];
}

measure(document).join("\n");
