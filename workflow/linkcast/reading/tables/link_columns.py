"""Which columns of a table of links are its ends, its time and its weight."""

import re
from itertools import combinations

from linkcast.errors import InputError
from linkcast.reading.tables.columns import ACTORS, NAMES, THINGS, WORKS, Columns
from linkcast.reading.tables.contents import (
    ARROW,
    DATED,
    IDS,
    MEASURES,
    MIN_COUNTED,
    PLAIN_NUMBERS,
    Column,
    Content,
    free_columns,
    listed,
)
from linkcast.reading.tables.table import Table, locate_roles
from linkcast.reading.tables.time_column import (
    is_named_like_time,
    looks_like_time,
    time_column,
    which_time,
    with_whole_times,
)

ENDS = ["source", "target"]
ROW_NUMBERS = r"|id|idx|index|row|rowid|key|no|edgeid|linkid|unnamed\d*|.*(?:nr|number|nummer)"
PARENTS = "parent|manager|supervisor|boss|reply|referrer"  # beside which a row's id is a node
MAX_CATEGORIES = 20
PLACES = "x|y|z|lat|latitude|lon|lng|longitude"
NOT_IDS = (Content.EMPTY, Content.DATES, Content.TIMES_OF_DAY, Content.FRACTIONS)
CATEGORY_SHARE = 0.2  # of another column's distinct values, below which a column is a category

Roles = dict[str, Column]


def with_link_roles(table: Table, columns: Columns, *, ends_are_known: bool = False) -> Table:
    """The table with its roles: as the user chose, or else as headers and values agree."""
    every = free_columns(table)
    header = [column.title for column in every]
    chosen = columns.only(*(role for role in columns.roles if role in columns.chosen))
    roles = {role: every[n] for role, n in locate_roles(header, chosen, table.name).items()}

    def free() -> list[Column]:
        return [column for column in every if column not in roles.values()]

    if ends_are_known:
        roles |= {end: every[header.index(end)] for end in ENDS if end not in roles}
    elif not all(end in roles for end in ENDS):
        roles |= _ends(table, columns, every, roles)
    if columns.by_position:
        beyond = [c for c in free() if c.position >= columns.listed and looks_like_time(c)]
        if beyond and "time" not in columns.chosen:
            raise InputError(
                f"{table.name}: {listed(beyond, 'and')} may be the links' time, and --columns "
                f"stops before it. Go on with time for that column, or with - to skip it"
            )
    elif not table.has_header:
        roles |= _by_values(table, columns, free(), roles)
    else:
        if "weight" not in columns.chosen:
            names = [column.title if column in free() else "" for column in every]
            named = locate_roles(names, columns.only("weight"), table.name)
            roles |= {role: every[position] for role, position in named.items()}
        if "time" not in columns.chosen and (time := time_column(table, free())):
            _check_not_the_works_year(table, time, roles)
            roles["time"] = time
        if "weight" not in columns.chosen and "weight" not in roles:
            _check_no_signs(table, free())
    positions = {role: roles[role].position for role in columns.roles if role in roles}
    return with_whole_times(table.using(positions))


def _ends(table: Table, columns: Columns, every: list[Column], chosen: Roles) -> Roles:
    free = [column for column in every if column not in chosen.values()]
    wanted = [end for end in ENDS if end not in chosen]
    names = [column.title if table.has_header else "" for column in every]
    by_name = Columns((), tuple(ENDS))
    named = {end: every[n] for end, n in locate_roles(names, by_name, table.name).items()}
    named = {end: column for end, column in named.items() if end in wanted and column in free}
    # A pair such as from and to may also hold the dates between which a link lasted.
    is_spell = len(every) > 3 and all(c.content in DATED[::2] for c in named.values())
    if len(named) == len(wanted) and not (is_spell and named[wanted[0]].name in ("from", "to")):
        if len(wanted) == 2:
            _check_named_ends(table, named["source"], named["target"], free)
        return named
    if len(every) < 2:
        raise InputError(
            f"{table.name}: there is one column, and a link needs two: a source and a target"
        )
    ids = _first_ids(free) if not table.has_header else _may_be_ends(free, len(wanted))
    if any(column.content is Content.DATES or _is_weight(column) for column in ids[:2]):
        raise _unclear(table, every)  # as an end is missing
    if len(ids) == len(wanted) or (len(ids) > len(wanted) == 2 and _stand_apart(*ids)):
        return dict(zip(wanted, ids, strict=False))
    twins = [pair for pair in combinations(ids, 2) if _are_twins(*pair)]
    if len(twins) == 1 and len(wanted) == 2:
        return dict(zip(wanted, twins[0], strict=True))
    raise _unclear(table, every)


def _first_ids(free: list[Column]) -> list[Column]:
    """Without a header, the ends come first, or right after the time, or around an arrow."""
    if len(free) > 2 and is_arrow(free[1]):
        return [free[0], free[2]]
    if len(free) > 2 and free[1].content is not free[0].content:
        is_unix = free[0].content is Content.TIMESTAMPS and free[2].content not in DATED
        if free[0].content is Content.DATES or (is_unix and _overlap(free[1], free[2])):
            return free[1:3]
    return free[:2]


def is_arrow(column: Column) -> bool:
    return len(column.sample) > 0 and bool(column.sample.str.fullmatch(ARROW).all())


def _may_be_ends(free: list[Column], wanted: int) -> list[Column]:
    """Columns are ruled out, by ever weaker signs, as long as enough of them are left."""
    has_parents = any(column.mentions(PARENTS) for column in free)
    signs = (
        lambda column: column.content in NOT_IDS or not column.name,
        lambda column: column.content not in DATED and looks_like_time(column),
        lambda column: column.is_named(MEASURES) or _is_weight(column),
        lambda column: _numbers_the_rows(column) and not has_parents,
        looks_like_time,
        is_named_like_time,
        lambda column: column.is_constant and column.position > 1,
    )
    for is_no_end in signs:
        if len(rest := [column for column in free if not is_no_end(column)]) >= wanted:
            free = rest
    return free


def _is_weight(column: Column) -> bool:
    return column.is_numeric and column.name in NAMES["weight"].split()


def _numbers_the_rows(column: Column) -> bool:
    return bool(re.fullmatch(ROW_NUMBERS, column.name)) and column.counts_rows


def _stand_apart(one: Column, other: Column, *rest: Column) -> bool:
    """Whether the first two of several columns hold ids, as none of the rest does."""
    if one.is_named(IDS) and other.is_named(IDS) and not any(c.is_named(IDS) for c in rest):
        return True
    fewest = min(len(one.distinct), len(other.distinct))
    if all(column.cells.duplicated().any() for column in (one, other)) and all(
        len(column.distinct) <= min(fewest / 2, MAX_CATEGORIES)
        and (column.is_numeric or not (_overlap(column, one) or _overlap(column, other)))
        for column in rest
    ):
        return True
    if one.is_numeric or other.is_numeric:
        return one.is_numeric and other.is_numeric and not any(c.is_numeric for c in rest)
    texts = [column for column in rest if not column.is_numeric and not column.is_prose]
    return not texts or (
        _overlap(one, other) and not any(_overlap(c, one) or _overlap(c, other) for c in texts)
    )


def _are_twins(one: Column, other: Column) -> bool:
    """Whether two columns draw on one set of ids. Small numbers would do so by chance."""
    if min(len(one.distinct), len(other.distinct)) <= MAX_CATEGORIES:
        return False
    is_telling = not one.is_numeric or one.words == other.words
    return is_telling and min(one.share_in(other.distinct), other.share_in(one.distinct)) >= 0.3


def _overlap(one: Column, other: Column) -> bool:
    return one.share_in(other.distinct) > 0


def _check_named_ends(table: Table, source: Column, target: Column, free: list[Column]) -> None:
    """Headers mislead: `event` may hold "add", and `source` where a row came from."""
    if len(free) == 2:
        return
    rivals = [
        column
        for column in _may_be_ends([c for c in free if c not in (source, target)], 0)
        if not column.is_prose
    ]
    last = max(source.position, target.position)
    if re.search(THINGS, target.name):
        rivals = [column for column in rivals if _rivals_the_thing(column, source, target)]
    else:
        rivals = [
            column
            for column in rivals
            if column.position < last and _rivals_the_source(column, source, target)
        ]
    if rivals:
        rival = rivals[0]
        pair = [source, rival] if re.search(THINGS, target.name) else [rival, target]
        raise InputError(
            f"{table.name}: do the links join {listed([source, target], 'and')}, or "
            f"{listed(pair, 'and')}? Give --columns 'source={pair[0].title},"
            f"target={pair[1].title}', or the same with the other two"
        )


def _rivals_the_thing(column: Column, actor: Column, thing: Column) -> bool:
    if actor.name.removesuffix("id") in column.name and column.follows_from(actor):
        return False  # such as user_name
    # Small numbers, such as a quantity, are some user's id by chance.
    is_varied = not column.is_numeric or len(column.distinct) > len(thing.distinct)
    if is_varied and column.share_in(actor.distinct) >= 0.5 and not column.counts_rows:
        return True
    is_between = actor.position < column.position < thing.position
    return is_between and not (column.follows_from(actor) or column.follows_from(thing))


def _rivals_the_source(column: Column, source: Column, target: Column) -> bool:
    if source.name not in ("source", "origin") or _overlap(source, target):
        return False
    if source.position > target.position:
        return True
    is_category = len(source.distinct) <= CATEGORY_SHARE * len(column.distinct)
    return is_category and column.cells.duplicated().any() and not column.follows_from(target)


def _by_values(table: Table, columns: Columns, free: list[Column], roles: Roles) -> Roles:
    """The time and the weight of a table without a header."""
    free = [column for column in free if not is_arrow(column)]
    found = [_role(column) for column in free]
    if table.form.startswith("KONECT"):
        found = ["weight", "time"][: len(free)]
    wanted = [role for role in ("time", "weight") if role not in roles]
    if (
        found.count("number") == 1
        and len(found) == len(wanted)
        and (len(found) == 2 or len(roles) > 2)
    ):
        found[found.index("number")] = next(role for role in wanted if role not in found)
    if columns.chosen.get("time") == "" and columns.chosen.get("weight") == "":
        return {}
    if not set(found) <= set(wanted) or len(set(found)) < len(found):
        raise _unclear(table, free_columns(table))
    return {role: c for role, c in zip(found, free, strict=False) if role not in columns.chosen}


def _role(column: Column) -> str:
    """ "time" or "weight" where the values show it, or else "number" or "text"."""
    if column.content in DATED:
        return "time"
    if not column.is_numeric:
        return "text"
    numbers = column.numbers
    is_log = numbers.nunique() > 2 and numbers.is_monotonic_increasing and numbers.max() > 1
    if is_log and numbers.min() == 0 and numbers.nunique() > MAX_CATEGORIES:  # no weight is 0
        return "time"
    is_weight = column.content is Content.FRACTIONS or (numbers < 0).any() or (numbers == 1).all()
    return "weight" if is_weight and not is_log else "number"


def _unclear(table: Table, every: list[Column]) -> InputError:
    shown = [c.title if table.has_header else "".join(c.sample[:1]) for c in every]
    by_name = "by header, as in --columns source=NAME,target=NAME, or " * table.has_header
    is_keyed = len(table.cells) >= MIN_COUNTED and len(every[0].distinct) == len(table.cells)
    of_nodes = ". If each row describes a node, give it as --documents, beside a table of links"
    return InputError(
        f"{table.name}: the roles of the columns are unclear ({', '.join(shown)[:120]}). Name "
        f"them {by_name}in order, as in --columns source,target,weight or "
        f"--columns source,target,time, with - for one to skip{of_nodes * is_keyed}"
    )


def _check_not_the_works_year(table: Table, time: Column, roles: Roles) -> None:
    """The year of a film is not when a user saw it."""
    source, target = (roles[end] for end in ENDS)
    is_consumed = source.mentions(f"(?!actor|author)(?:{ACTORS})(?:id)?")
    is_of_works = is_consumed and target.mentions(f"(?:{WORKS})(?:id)?")
    if time.content is Content.YEARS and is_of_works and time.follows_from(target):
        raise which_time(table, [time])


def _check_no_signs(table: Table, free: list[Column]) -> None:
    """Without their signs, enemies would count as friends."""
    for column in free:
        is_plain = column.content in PLAIN_NUMBERS and not column.is_named(f"{IDS}|{PLACES}")
        if is_plain and -10 <= column.numbers.min() < 0 < column.numbers.max() <= 10:
            raise InputError(
                f"{table.name}: does {listed([column])}, which has both signs, rate the links? "
                f"If so, give --columns 'weight={column.title}'; if not, --columns weight="
            )
