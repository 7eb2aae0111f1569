/* Decodes the chains of all lanes at once. A name's score is the sum of its tokens' weights for
   their places, and a token outside a name scores nothing. Both passes keep only how much better
   an open name stands than none, so the numbers stay small in a text of any length. */
#include "lanes.h"
#include "model.h"

enum { NEVER = -16000, LIKELY = -2 * UNIT };

/* From one side of a token to the other. `starting` and `ending` are seen from that side. */
static inline Lanes step(Lanes open, const Cell *cell, unsigned starting, unsigned ending) {
    Lanes closed = larger(plus(open, lanes_at(cell->as[ending])), lanes_at(cell->as[SINGLE]));
    open = larger(plus(open, lanes_at(cell->as[INSIDE])), lanes_at(cell->as[starting]));
    return minus(open, larger(closed, lanes_of(0)));
}

/* No name is open at the edge of an island. A branch here would often be guessed wrong. */
static inline Lanes cut_if(bool is_edge, Lanes open) {
    return larger(plus(open, lanes_of((int16_t)(is_edge * INT16_MIN))), lanes_of(NEVER));
}

void follow_chains(Scan *scan) {
    Cell *cells = scan->cells.items;
    const size_t count = scan->cells.count;
    Lanes open = lanes_of(NEVER);
    for (size_t k = 1; k < count; k++) {
        open = cut_if(cells[k].opens, open);
        put_lanes(cells[k].before, open);
        open = step(open, &cells[k], BEGIN, END);
    }
    for (size_t k = count; --k;) {
        Cell *cell = &cells[k];
        open = cut_if(cell->closes, open);
        put_lanes(cell->after, open);
        Lanes starts = larger(plus(open, lanes_at(cell->as[BEGIN])), lanes_at(cell->as[SINGLE]));
        Lanes goes_on = larger(plus(open, lanes_at(cell->as[INSIDE])), lanes_at(cell->as[END]));
        Lanes margin = larger(starts, plus(lanes_at(cell->before), goes_on));
        put_lanes(cell->margin, margin);
        cell->likely = (uint8_t)lanes_above(margin, lanes_of(LIKELY));
        open = step(open, cell, END, BEGIN);
    }
}

Span best_name_through(const Cell *cells, uint32_t cell, unsigned lane) {
    const Cell *at = &cells[cell];
    int before = at->before[lane], after = at->after[lane];
    int as[PLACES] = {at->as[BEGIN][lane] + after, before + at->as[INSIDE][lane] + after,
                      before + at->as[END][lane], at->as[SINGLE][lane]};
    unsigned place = SINGLE;
    for (unsigned other = 0; other < SINGLE; other++)
        if (as[other] > as[place]) place = other;

    Span name = {cell, cell};
    for (bool on = place == INSIDE || place == END; on && !cells[name.first].opens;) {
        at = &cells[--name.first];
        on = at->before[lane] + at->as[INSIDE][lane] > at->as[BEGIN][lane] &&
             cell - name.first < LONGEST_NAME;
    }
    for (bool on = place == INSIDE || place == BEGIN; on && !cells[name.last].closes;) {
        at = &cells[++name.last];
        on = at->after[lane] + at->as[INSIDE][lane] > at->as[END][lane] &&
             name.last - cell < LONGEST_NAME;
    }
    return name;
}

int sum_of_name(const Cell *cells, Span name, unsigned lane) {
    if (name.first == name.last) return cells[name.first].as[SINGLE][lane];
    int sum = cells[name.first].as[BEGIN][lane] + cells[name.last].as[END][lane];
    for (uint32_t k = name.first + 1; k < name.last; k++) sum += cells[k].as[INSIDE][lane];
    return clamp(sum, NEVER, -NEVER);
}
