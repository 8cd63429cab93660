"""The spoken forms of each language, which its row in the table takes from here."""

from virgule.languages.language import words
from virgule.languages.spoken import NumberStyle, SpokenForms, commands

ENGLISH = SpokenForms(
    fillers=r"u+h+m*|u+m+|e+r+m+|er|h+m+|mm+|ah+",
    negations=words("no not never nothing none nobody neither nor cannot without"),
    determiners=words(
        "a an the this that these those my your his her its our their each every any another "
        "no one same first last next"
    ),
    numbers=NumberStyle("english", ".", ",", ("percent", "per cent"), "%"),
    one_letter_words="ai",
    ampersands=words("Q&A R&D M&A P&L S&P G&A R&B B&B SG&A AT&T"),
    address_signs={
        "dot": ".",
        "at": "@",
        "underscore": "_",
        "dash": "-",
        "hyphen": "-",
        "slash": "/",
    },
    mail_words=words("email e-mail mail write send address contact reach message"),
    commands=commands("""
        , comma
        . full stop / ?period
        ? question mark
        ! exclamation mark / exclamation point
        : ?colon
        ; semicolon / semi colon
        “ open quote / open quotes / begin quote
        ” close quote / close quotes / end quote
        ( open bracket / open parenthesis / open paren
        ) close bracket / close parenthesis / close paren
        ¶ ?new line / newline
        ¶¶ new paragraph
    """),
)
CHINESE = SpokenForms(
    fillers="[嗯呃]+",
    negations=words("不 没 沒 别 別 无 無 未"),
    determiners=words("个 個 的 用 加"),
    numbers=NumberStyle("chinese", ".", ""),
    one_letter_words="",
    commands=commands("""
        ， 逗号 / 逗號
        。 句号 / 句號
        ？ 问号 / 問號
        ！ 感叹号 / 叹号 / 驚嘆號 / 感嘆號
        ： 冒号 / 冒號
        ； ?分号 / ?分號
        、 顿号 / 頓號
        “ 左引号 / 前引号 / 左引號
        ” 右引号 / 后引号 / 右引號
        （ 左括号 / 左括號
        ） 右括号 / 右括號
        ¶ ?换行 / ?換行
        ¶¶ 另起一段 / 新段落
    """),
)
JAPANESE = SpokenForms(
    fillers="えー+っ?と?|えっとー*|ええと|あのー+|うーん|あー+", one_letter_words=""
)
TURKISH = SpokenForms(
    fillers="ıı+|ee+|ıh+m*|h+m+|mm+",
    negations=words("değil yok hayır asla hiç"),
    determiners=words("bir bu şu o her aynı"),
    numbers=NumberStyle("turkish"),
    one_letter_words="o",
    address_signs={"nokta": ".", "et": "@", "tire": "-"},
    mail_words=words("e-posta eposta mail adres adresi adresim"),
    commands=commands("""
        , virgül
        . ?nokta
        ? soru işareti
        ! ünlem işareti / ünlem
        : iki nokta üst üste / ?iki nokta
        ; noktalı virgül
        “ tırnak aç
        ” tırnak kapat / tırnağı kapat
        ( parantez aç
        ) parantez kapat / parantezi kapat
        ¶ ?yeni satır
        ¶¶ yeni paragraf
    """),
)
ARABIC = SpokenForms(
    fillers="[اأإآ]+مم+|[اآ]اا+|مم{2,}",
    negations=words("لا لم لن ليس ما مش"),
    determiners=words("هذه تلك كل أي أول"),
    one_letter_words="",
    commands=commands("""
        ، ?فاصلة
        . ?نقطة
        ؟ علامة استفهام
        ! علامة تعجب
        : نقطتان رأسيتان / ?نقطتان
        ؛ فاصلة منقوطة
        « افتح علامة اقتباس / فتح اقتباس
        » أغلق علامة اقتباس / إغلاق اقتباس
        ( افتح قوس / افتح قوسا
        ) أغلق القوس / اغلق القوس / أغلق قوس
        ¶ ?سطر جديد
        ¶¶ ?فقرة جديدة
    """),
)
GERMAN = SpokenForms(
    fillers="[äö]+h+m*|ehm+|h+m+|mm+",
    negations=words("nicht kein keine keinen nie niemals nichts nein ohne"),
    determiners=words(
        "der die das den dem ein eine einen einem kein dieser diesen diesem zum am im"
    ),
    numbers=NumberStyle("library", percent_words=("prozent",)),
    one_letter_words="",
    address_signs={"punkt": ".", "at": "@", "unterstrich": "_", "bindestrich": "-"},
    commands=commands("""
        , komma
        . ?punkt
        ? fragezeichen
        ! ausrufezeichen
        : doppelpunkt
        ; semikolon / strichpunkt
        „ anführungszeichen auf / anführungszeichen unten
        “ anführungszeichen zu / anführungszeichen oben
        ( klammer auf
        ) klammer zu
        ¶ ?neue zeile
        ¶¶ neuer absatz
    """),
)
SPANISH = SpokenForms(
    fillers="e+h+m*|em+|h+m+|mm+",
    negations=words("no nunca nada nadie ni jamás sin tampoco"),
    determiners=words("el la un una este esta ese esa cada al del en a mi su"),
    numbers=NumberStyle("library", thousands="\u00a0", percent_words=("por ciento",)),
    one_letter_words="aeouy",
    address_signs={"punto": ".", "arroba": "@", "guion": "-", "barra": "/"},
    commands=commands("""
        , ?coma
        . ?punto / punto y seguido
        .¶¶ punto y aparte
        ¿ abrir interrogación
        ? signo de interrogación / cerrar interrogación
        ¡ abrir exclamación
        ! signo de exclamación / cerrar exclamación
        : ?dos puntos
        ; punto y coma
        « abrir comillas
        » cerrar comillas
        ( abrir paréntesis
        ) cerrar paréntesis
        ¶ ?nueva línea
        ¶¶ nuevo párrafo
    """),
)
FRENCH = SpokenForms(
    fillers="h?e+u+h+m*|heu+|hum+|h+m+|mm+",
    negations=words("pas jamais rien non aucun aucune personne sans"),
    determiners=words("le la un une ce cet cette chaque du au mon ma son sa même quel"),
    numbers=NumberStyle("library", thousands="\u00a0", percent_words=("pour cent", "pourcent")),
    one_letter_words="ay",
    address_signs={"point": ".", "arobase": "@", "tiret": "-", "slash": "/"},
    commands=commands("""
        , virgule
        . ?point / point final
        .¶ point à la ligne
        ? point d'interrogation
        ! point d'exclamation
        : ?deux points / ?deux-points
        ; point virgule / point-virgule
        « ouvrez les guillemets / ouvrir les guillemets
        » fermez les guillemets / fermer les guillemets
        ( ouvrez la parenthèse / ouvrir la parenthèse
        ) fermez la parenthèse / fermer la parenthèse
        ¶ ?nouvelle ligne / ?à la ligne
        ¶¶ nouveau paragraphe
    """),
)
ITALIAN = SpokenForms(
    fillers="[eu]+h+m+|eeh*|h+m+|mm+",
    negations=words("non no mai niente nessuno senza"),
    numbers=NumberStyle(
        "library", percent_words=("per cento", "percento"), percent_sign="%", joiner="e"
    ),
    one_letter_words="aeio",
    address_signs={"punto": ".", "chiocciola": "@", "trattino": "-"},
)
PORTUGUESE = SpokenForms(
    fillers="ahn+|hã+|ãh+|éé+|h+u*m+|mm+",
    negations=words("não nunca nada ninguém nem sem"),
    numbers=NumberStyle("library", percent_words=("por cento",), percent_sign="%", joiner="e"),
    one_letter_words="aeo",
    address_signs={"ponto": ".", "arroba": "@", "hífen": "-", "barra": "/"},
)
DUTCH = SpokenForms(
    fillers="[eu]+h+m*|euh+m*|h+m+|mm+",
    negations=words("niet geen nooit niets nee zonder"),
    numbers=NumberStyle("library", percent_words=("procent",), percent_sign="%", joiner="en"),
    one_letter_words="nstu",
)
DANISH = SpokenForms(
    fillers="[øæ]+h+m*|h+m+|mm+",
    negations=words("ikke aldrig ingen intet nej"),
    numbers=NumberStyle(
        "library",
        percent_words=("procent",),
        joiner="og",
        spellings=(("treds", "tres"), ("halvtres", "halvtreds")),
    ),
    one_letter_words="i",
)
NORDIC = SpokenForms(
    fillers="[eöøä]+h+m*|öö+|h+m+", negations=words("inte ikke aldrig aldri ingen ei")
)
POLISH = SpokenForms(fillers="yy+|ee+|ehm+|h+m+|mm+", negations=words("nie nigdy nic nikt bez"))
RUSSIAN = SpokenForms(
    fillers="э+(?:-э+)*м*|мм+|хм+",
    negations=words("не нет ни никогда ничего без"),
    one_letter_words="",
)
