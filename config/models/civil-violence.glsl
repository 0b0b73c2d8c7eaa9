/* ferment
title: Civil violence
about: >
  Aggrieved citizens rebel when arrest looks unlikely, so long quiet spells end in sudden outbursts. This is Model I of
  Epstein (2002), with the jail terms of NetLogo's Rebellion. Here all act at once, and a place holds one person, so a
  cop changes places with the rebel, and the jailed are in others' way.
size: 40x40
size_on_card: 160x120
speed: 12
fields:
  kind:
    states:
      empty: "#0d1117"
      quiet: ["#2c7569", "#7fbfae"]
      active: "#ff5148"
      jailed: ["#6b5f85", "#a197b8"]
      cop: "#58a6ff"
  hardship: {type: float, range: [0, 1], default: 0.9}
  caution: {type: float, range: [0, 1], default: 0.1, help: Risk aversion.}
  term: {type: int, help: Steps left in jail.}
  wish: {type: int, scratch: true, help: The claim on a place or on a rebel.}
parameters:
  legitimacy: {default: 0.82, range: [0, 1], help: The government's. Grievance is hardship times the lack of it.}
  vision: {type: int, default: 7, range: [1, 10], help: How far citizens and cops see and move.}
  longest_term: {type: int, default: 30, range: [0, 100], help: A jail term is drawn from the numbers below this.}
  citizens: {default: 0.7, range: [0, 0.9], start: true, help: Their share of all places.}
  cops: {default: 0.04, range: [0, 0.1], start: true, help: Their share of all places.}
phases: [wander, move, decide, pursue, arrest]
*/

void start(inout Cell me) {
    if (random(0) < cops + citizens) me.kind = random(0) < cops ? COP : QUIET;
    me.hardship = random(1);
    me.caution = random(2);
}

bool in_sight(int dx, int dy) { return dx * dx + dy * dy <= vision * vision; }

// Those who are free try a few places in sight for an empty one.
void wander(inout Cell me) {
    if (me.kind == EMPTY || me.kind == JAILED) return;
    for (int n = 0; n < 8; n += 2) {
        ivec2 to = ivec2(vec2(random(n), random(n + 1)) * float(2 * vision + 1)) - vision;
        if (in_sight(to.x, to.y) && at(to.x, to.y).kind == EMPTY) me.wish = claim(to.x, to.y, 8);
    }
}

void move(inout Cell me) {
    ivec2 other = partner(wish, vision);
    me = at(other.x, other.y);
    me.wish = 0;
}

// The ratio of cops to rebels is rounded down, as in NetLogo's version. Without that there are no quiet spells.
void decide(inout Cell me) {
    int police = 0;
    int rebels = int(me.kind != ACTIVE);  // a citizen always counts itself
    for (int dy = -vision; dy <= vision; dy++) {
        for (int dx = -vision; dx <= vision; dx++) {
            int seen = in_sight(dx, dy) ? at(dx, dy).kind : EMPTY;
            police += int(seen == COP);
            rebels += int(seen == ACTIVE);
        }
    }
    float arrest_chance = 1.0 - exp(-2.3 * float(police / rebels));
    bool dares = me.hardship * (1.0 - legitimacy) - me.caution * arrest_chance > 0.1;
    if (me.kind == QUIET || me.kind == ACTIVE) me.kind = dares ? ACTIVE : QUIET;
}

// Each cop claims one rebel in sight, all with the same chance.
void pursue(inout Cell me) {
    if (me.kind != COP) return;
    int seen = 0;
    for (int dy = -vision; dy <= vision; dy++) {
        for (int dx = -vision; dx <= vision; dx++) {
            if (!in_sight(dx, dy) || at(dx, dy).kind != ACTIVE) continue;
            seen++;
            if (random(10 + seen) * float(seen) < 1.0) me.wish = claim(dx, dy, 9);
        }
    }
}

// The cop and the rebel change places. The step of the arrest is the first of the term.
void arrest(inout Cell me) {
    ivec2 other = partner(wish, vision);
    me = at(other.x, other.y);
    if (me.kind == ACTIVE && other != ivec2(0)) {
        me.kind = JAILED;
        me.term = int(random(10) * float(longest_term));
    }
    if (me.kind == JAILED) {
        me.term = max(me.term - 1, 0);
        if (me.term == 0) me.kind = QUIET;
    }
}
