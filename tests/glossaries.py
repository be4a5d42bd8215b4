"""Small glossaries, and labelled pairs for one of them."""

CATS = [
    ("ペルシャ猫", "ネコの品種の一つ。"),
    ("ネコ", "ネコ科の哺乳類。"),
    ("哺乳類", "脊椎動物の一群。犬やネコなど。"),
]

_MEMBERS = {
    "mammal": ("has fur and gives milk", "lion tiger horse whale rabbit otter"),
    "tool": ("has a handle and shapes wood", "hammer chisel saw drill plane file"),
    "fruit": ("grows in an orchard and tastes sweet", "apple pear plum cherry peach mango"),
    "vehicle": ("carries passengers along a road", "bus truck tram taxi van coach"),
}
THINGS = [(kind, f"Something that {trait}.") for kind, (trait, _) in _MEMBERS.items()] + [
    (member, f"A {kind} that {trait}.")
    for kind, (trait, members) in _MEMBERS.items()
    for member in members.split()
]


def labelled_pairs():
    """Each member of `THINGS` with its class, in alternating order, and with another class."""
    kinds, rows = list(_MEMBERS), []
    for place, kind in enumerate(kinds):
        for turn, member in enumerate(_MEMBERS[kind][1].split()):
            rows.append((kind, member, "broader") if turn % 2 else (member, kind, "narrower"))
            rows.append((kinds[(place + 1 + turn % 3) % len(kinds)], member, "unrelated"))
    return rows
