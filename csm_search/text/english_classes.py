"""Closed classes of English words."""

from csm_search.text.words import word_set

BEFORE_VERBS = word_set("""
    to can cannot could may might must shall should will would do does did not i you he she we they who it
    can't couldn't don't doesn't didn't won't wouldn't shouldn't i'll you'll we'll they'll
    am is are was were be been being isn't aren't wasn't weren't very too more most
""")

STOP_WORDS = BEFORE_VERBS | word_set("""
    a an the this that these those each every either neither some any no all both such other another
    me my mine myself your yours yourself him his himself her hers herself its itself us our ours ourselves
    them their theirs themselves whom whose which what whatever whichever when where why how whether
    has have had having done doing
    hasn't haven't hadn't i'm i've i'd you're you've we're we've they're they've
    and or but nor so yet if then than because although though while whereas unless until since as
    of in on at by for with from into onto upon about above below over under between among through during
    before after against without within across along around toward towards via per off out up down
    here there also only just again once much many few same own
    however therefore thus hence etc e.g i.e s t
""")

# Indexed and scored like any word, but never shown alone or inside a phrase.
NOT_IN_TERMS = word_set("""
    one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred thousand
    million billion trillion mln bln pct percent
    january february april june july august september october november december
    jan feb apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday
    today yesterday tomorrow tonight ago now soon later earlier already always never often sometimes
    still ever almost even far further well quite rather perhaps instead else together away ahead apart
    enough less least several various certain last next latest former latter recent due
    likely unlikely able unable
    good better best bad worse worst higher lower larger smaller greater indeed first second third
    something anything nothing everything someone anyone everyone none others
    despite except besides beyond behind beside near like unlike versus vs plus according including following
    regarding using used throughout meanwhile otherwise mr mrs ms
    say says said saying tell tells told ask asks go goes went gone going come comes came get gets got getting
    give gives gave given giving take takes took taken taking make makes made making see sees saw seen
    know knows knew known think thinks thought become becomes became begin begins began begun bring brings
    brought keep keeps kept let lets put puts seem seems mean meant find finds found hold holds held
    rose risen fell fallen grew grown sold bought paid sent spent met led won lost shown chosen written wrote
    include includes contain contains consist consists remain remains continue continues allow allows
    provide provides require requires expect expects believe believes want wants appear appears
    refer refers apply applies define defines enable enables create creates remove removes
    determine determines
    describe describes receive receives improve improves reduce reduces involve involves depend depends
    occur occurs exist exists indicate indicates represent represents choose chooses follow follows please
    agree agrees announce announces approve approves consider considers discuss discusses try tries
""")
