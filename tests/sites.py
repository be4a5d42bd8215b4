"""The Markdown pages of a small site in each language. On the tea pages, one word goes with another."""

TYPED = {"en": "tea", "ja": "紅茶"}
WITH_IT = {"en": "kettle", "ja": "急須"}

_TEA = {
    "en": [
        ("Breakfast", "We drink tea at dawn. The kettle sings before the tea is made."),
        ("Camping", "A kettle over the fire gives smoky tea. Hikers carry the kettle in turn."),
        ("Offices", "The staff share a kettle, and tea follows every meeting."),
        ("Repairs", "Scale in a kettle spoils the tea. Rinse the kettle with vinegar."),
        ("Gifts", "A copper kettle suits anyone who loves tea."),
        ("Trains", "The guard boils a kettle and sells tea from a trolley."),
    ],
    "ja": [
        ("朝食", "朝は紅茶を飲みます。温めた急須に紅茶を入れます。"),
        ("山歩き", "山では小さな急須で紅茶を作ります。急須は布で包みます。"),
        ("職場", "会議の後は急須を囲んで紅茶を楽しみます。"),
        ("手入れ", "汚れた急須は紅茶をまずくします。急須を毎日洗いましょう。"),
        ("贈り物", "紅茶が好きな人には急須を贈ります。"),
        ("列車", "車掌が急須から紅茶を注いでくれました。"),
    ],
}
_OTHERS = {
    "en": "bus river violin garden hammer planet doctor bridge camera forest island pencil castle engine",
    "ja": "バス 河川 楽器 庭園 金槌 惑星 医者 鉄橋 写真 森林 離島 鉛筆 城跡 機関",
}
_ABOUT = {"en": "# The {0}\n\nSomeone photographed the {0}.", "ja": "# {0}\n\n{0}を見に行きました。"}


def _pages(lang):
    tea = {f"tea{n}": f"# {title}\n\n{text}" for n, (title, text) in enumerate(_TEA[lang])}
    others = zip(_OTHERS["en"].split(), _OTHERS[lang].split(), strict=True)
    return tea | {name: _ABOUT[lang].format(word) for name, word in others}


PAGES = {lang: _pages(lang) for lang in TYPED}
