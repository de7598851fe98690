"""Word lists: what a query can do without, and the English forms that a stemmer cannot relate."""

# Words that are often names, such as Will and May, are left out on purpose.
STOP_WORDS = {
    "english": """
        a an the this that these those some any each every all both other another such no not
        i me my mine myself we us our ours you your yours yourself he him his himself she her hers
        herself it its itself they them their theirs themselves
        someone anyone something anything thing things
        am is are was were be been being do does did done doing have has had having
        can cannot could shall should would might must get gets got happen happens happened
        what which who whom whose when where why how there here
        about after as at before between by during for from in into of off on onto out over
        through to up upon with within
        and or but nor so if than then because while though although
        also just very too really quite much many more most ever still even
        oh ah hey hi yes yeah ok okay please
    """,
    "dutch": """
        de het een en of maar dat die dit deze ik jij je hij zij ze wij we mijn zijn haar is was
        waren heb heeft had niet van in op aan met voor naar te er wie wat waar wanneer hoe
    """,
    "french": """
        le la les l un une des du de d et ou mais que qu qui quoi quand où comment pourquoi je j
        tu il elle on nous vous ils elles me m te t se s ce c cette ces mon ma mes sa ses est sont
        était a ai as ont avait ne n pas à au aux en dans sur par pour avec y
    """,
    "german": """
        der die das den dem des ein eine einen einem einer und oder aber dass ich du er sie es wir
        ihr mich mir dich dir sich mein meine meinen ist sind war waren hat habe hast haben hatte
        nicht in im an am auf aus bei mit nach von vom zu zum zur für wer was wo wann wie warum
    """,
    "italian": """
        il lo la l i gli le un uno una e o ma che chi cosa dove quando come perché io tu lui lei
        noi voi loro mi ti si mio mia è sono era ho hai ha hanno non di del della a al alla da in
        nel nella con su per
    """,
    "portuguese": """
        o a os as um uma e ou mas que quem onde quando como porque eu tu você ele ela nós eles me
        te se meu minha seu sua é são era foi está tem não de do da dos das em no na ao com por para
    """,
    "russian": """
        и а но или что кто где когда как почему это этот я ты он она оно мы вы они меня мне мой моя
        его её их был была было были не ни же ли бы в во на с со к у о об от из за по для до
    """,
    "spanish": """
        el la los las lo un una y o pero que quién dónde cuándo cómo yo tú él ella nosotros ellos
        me te se le mi mis su sus es son era fue está ha he no de del a al en con por para
    """,
}

# Particles and pronouns of Chinese, Japanese and Korean, whatever the world's language.
STOP_CHARACTERS = frozenset(
    "的了是在我你您他她它们們这這那吗嗎呢吧啊呀哦嗯哈很也都就和与與或把被着有个個不么麼什谁誰哪"
    "私何誰"
    "은는이가을를의에도와과다요서로고했었았"
)

# A question says "did she buy" where the memory says "bought". Forms that are common as other
# words, such as "rose", "bit" and "ground", are left out.
_IRREGULAR = """
    beat beaten, become became, begin began begun, bite bitten, bleed bled, blow blew blown,
    break broke broken, bring brought, build built, burn burnt, buy bought, catch caught,
    choose chose chosen, come came, dig dug, draw drew drawn, dream dreamt, drink drank drunk,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought,
    find found, flee fled, fly flew flown, forget forgot forgotten, forgive forgave forgiven,
    freeze froze frozen, give gave given, go goes went gone, grow grew grown, hang hung,
    hear heard, hide hid hidden, hold held, keep kept, know knew known, lead led, learn learnt,
    leave left, lend lent, lose lost, make made, mean meant, meet met, pay paid, ride rode ridden,
    run ran, say said, see saw seen, seek sought, sell sold, send sent, shake shook shaken,
    shoot shot, show shown, sing sang sung, sink sank sunk, sit sat, slay slew slain, sleep slept,
    speak spoke spoken, spend spent, stand stood, steal stole stolen, strike struck,
    swear swore sworn, swim swam swum, take took taken, teach taught, tear tore torn, tell told,
    think thought, throw threw thrown, understand understood, wake woke woken, wear wore worn,
    win won, write wrote written,
    child children, dwarf dwarves, elf elves, foot feet, goose geese, knife knives, loaf loaves,
    man men, mouse mice, thief thieves, tooth teeth, wife wives, wolf wolves, woman women
"""
ENGLISH_BASE_FORMS = {
    form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms[1:]
}

# A memory with one of these says when something happened.
ENGLISH_TIME_WORDS = """
    yesterday today tonight tomorrow ago last next week weekend month year
    monday tuesday wednesday thursday friday saturday sunday
"""

# These say little alone, yet can matter: "who took it?".
ENGLISH_LIGHT_WORDS = "take make go come use remember recall know think tell say mention kind type"

# With a time, these ask for nothing in particular: "what did you see yesterday?"
GENERAL_WORDS = """
    see hear new news occur day time like else place event interesting talk speak up
    passiert geschah geschehen los gemacht getan gab gebeurd gebeurde gedaan deed
    passé arrivé fait pasó pasado ocurrió sucedió hiciste hecho aconteceu houve fez
    successo accaduto fatto случилось произошло делал делала
"""
GENERAL_CHARACTERS = frozenset("发發生做干幹事情些啥过過记記得起出来무슨일있어뭐니나습까지죠")
