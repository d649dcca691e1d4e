"""For each question, wordings that help to tell yes from no and from silence.

They are tried only on a question's likeliest passages, as lower-case words with single spaces and no
punctuation. Training gives each its weight, so the model must be rebuilt after any change here.
"""

import re

_NOT = r"\b(?:not|no|nor|neither|never|refrain)\b"
_TELL = r"(?:disclos(?:e|ed|ure)\b|divulg|reveal|disseminat|distribut|communicat|share|access|available)"
_STAFF = r"(?:employee|staff|personnel|officer|director)"
_ADVISER = (
    r"(?:advis[eo]r|consultant|agent|attorney|counsel|accountant|contractor|auditor|lawyer|professional)"
)
_BUT = r"\b(?:except|other than|save|unless|only)\b"
_CONSENT = r"(?:consent|approv|permission|authori[sz])"
_MARK = r"(?:\bmark(?:ed|ing|s)?\b|label|stamp|legend|designat|identif|indicat)"
_END = r"(?:terminat|expir|cancel)"
_RETURN = r"(?:return|destr[ou]|deliver|erase|delet|surrender)"
_COPY = (
    r"(?:\bcopy\b|copied|copying|reproduc|duplicat|photocop|(?:make|made|making) (?:\w{1,10} ){0,2}copies)"
)
_ORAL = r"(?:\boral|verbal|spoken)"
_NEED = r"(?:need to know|needs? to|necessary|required to have|require access)"

_SHARING = (
    _STAFF,
    _ADVISER,
    r"representative",
    r"affiliate|subsidiar",
    _NEED,
    rf"{_BUT}.{{0,100}}{_STAFF}",
    rf"{_BUT}.{{0,160}}{_ADVISER}",
    rf"{_BUT}.{{0,100}}representative",
    rf"(?:\bmay|limit|restrict).{{0,40}}{_TELL}.{{0,120}}{_STAFF}",
    rf"(?:\bmay|limit|restrict).{{0,40}}{_TELL}.{{0,160}}(?:{_ADVISER}|representative)",
    rf"{_ADVISER}.{{0,140}}(?:{_NEED}|bound|agree)",
    rf"{_STAFF}.{{0,140}}(?:{_NEED}|bound|agree)",
    rf"{_NOT}.{{0,80}}{_TELL}.{{0,100}}(?:third part|any (?:other )?person|anyone|others)",
    rf"without.{{0,40}}{_CONSENT}",
    rf"{_STAFF}.{{0,60}}{_ADVISER}|{_ADVISER}.{{0,60}}{_STAFF}",
    rf"(?:only|solely) (?:\w{{1,15}} ){{0,3}}{_TELL}|(?:permitted|entitled) to.{{0,40}}{_TELL}",
    rf"{_TELL}.{{0,80}}\b(?:to|by) (?:\w{{1,15}} ){{0,5}}{_STAFF}",
    rf"{_TELL}.{{0,80}}\b(?:to|by) (?:\w{{1,15}} ){{0,10}}(?:{_ADVISER}|representative)",
    r"\bcause|responsible for|liable for|breach",
    r"third part.{0,120}(?:bound|sign|execut|agree[sd]? (?:in writing|to be)|enter)",
    rf"{_ADVISER}.{{0,160}}representatives|representatives.{{0,30}}(?:mean|includ)",
)
_SCOPE = (
    r"techn|scientific",
    r"financ",
    r"business (?:plan|inform|strateg|affair|operat)|commercial",
    r"customer|client|supplier",
    r"marketing|pric(?:e|ing)|sales",
    r"non ?technical|whether (?:\w{1,15} ){0,2}technical|technical (?:or|and) (?:otherwise|other)",
    r"business|affairs|operations",
    r"personal|personnel|employee|patient|student",
    r"(?:any|all) (?:\w{1,15} ){0,3}information",
    r"commercial value or other utility",
    r"not limited to|without limitation",
)

_PATTERNS: dict[str, tuple[str, ...]] = {
    "nda_must_be_marked": (
        _MARK,
        rf"(?:whether or not|regardless|irrespective|even if|need not|without).{{0,70}}{_MARK}",
        rf"{_MARK}.{{0,60}}\bor not\b|fail.{{0,30}}{_MARK}|unmarked|\bnot (?:so |been |be )?{_MARK}",
        r"reasonabl[ey].{0,50}(?:underst|consid|regard|know|recogn|expect|believ|deem|assum|appar|treat)",
        r"(?:its|their|the|very) nature|circumstances|ought|should (?:have )?know|obvious",
        rf"{_MARK}.{{0,160}}\bor\b.{{0,100}}(?:reasonabl|nature|circumstances)",
        rf"(?:shall|must|will|should) (?:be )?(?:\w{{1,15}} ){{0,2}}{_MARK}",
        rf"{_ORAL}.{{0,250}}(?:days|reduced|summar|confirm)",
        rf"(?:only|provided that|unless|if it is).{{0,100}}{_MARK}",
        rf"(?:that|which) (?:is|are|has been) (?:\w{{1,15}} ){{0,2}}{_MARK}",
        r"time of (?:the |such |its )?disclosure",
        r"presumed|automatically|deemed",
        r"unless (?:\w{1,15} ){0,3}(?:stated|specified|confirmed|designated)",
        r"as (?:non ?|not )(?:confid|propr)",
        r"also (?:include|mean)|or otherwise (?:is|would|should)",
        r"declared|(?:specified|stated|described|noted) (?:as|to be) (?:being )?(?:confid|propr)",
    ),
    "nda_technical_only": _SCOPE,
    "nda_oral_information": (
        _ORAL,
        rf"{_ORAL}.{{0,80}}(?:information|disclos)|(?:information|disclos).{{0,120}}{_ORAL}",
        r"any (?:other )?(?:form|medium|manner|means)|whatever (?:form|medi|means)|however",
        r"intangible|visual|discussion|conversation",
        rf"{_ORAL}.{{0,40}}(?:agreement|understanding|question)|(?:supersede|entire)",
    ),
    "nda_agreement_confidential": (
        r"existence.{0,70}(?:agreement|nda)\b",
        r"(?:existence|fact|status).{0,90}(?:discussion|negotiation|transaction|relationship)",
        r"(?:terms|contents?|provisions).{0,25} of this (?:\w{1,15} )?agreement",
        r"(?:discussions|negotiations).{0,50}(?:taking place|taken place|occur|between)",
        r"this agreement (?:\w{1,15} ){0,4}(?:is|are|be|as|remain) (?:\w{1,15} )?confidential",
        r"(?:include|includes|keep confidential) (?:the terms of )?this agreement",
        r"nature (?:\w{1,15} ){0,4}(?:arrangement|discussions|relationship)|relating to this agreement",
        r"\bassign|entire agreement|governed",
        r"publicity|announce|press release|advertis",
        rf"{_NOT}.{{0,120}}{_TELL}.{{0,120}}(?:existence|fact that|terms of|discussions|negotiations)",
        r"(?:has|have) been (?:made available|provided|furnished|disclosed)",
    ),
    "nda_independent_development": (
        r"independent.{0,60}(?:develop|creat|discover|generat|deriv)|(?:develop|creat).{0,70}independent",
        r"develop.{0,100}without (?:\w{1,15} ){0,2}(?:use|reference|access|reliance|breach|violat|benefit)",
        r"independent",
        r"similar|compet",
    ),
    "nda_third_party_source": (
        r"(?:from|by|through) (?:\w{1,15} ){0,2}(?:third|source|another)",
        r"(?:receiv(?:ed|es)|obtain|acquir|available|disclosed|furnished|known).{0,120}(?:third|source)",
        r"rightful|lawful|legitimate",
        r"non ?confidential basis|without (?:\w{1,15} ){0,2}(?:restriction|breach|obligation|duty)",
    ),
    "nda_limited_use": (
        r"\b(?:use|used|utili[sz]e).{0,140}(?:only|solely|exclusively)|(?:only|solely) (?:be |to )?use",
        rf"{_NOT}.{{0,80}}(?:\buse|utili[sz]).{{0,180}}(?:other than|except|other purpose|save)",
        r"purpose",
        r"own (?:benefit|use|purpose|account|advantage)|benefit of",
        rf"{_NOT}.{{0,60}}\buse",
    ),
    "nda_no_reverse_engineering": (
        r"reverse ?engin",
        r"decompil|disassembl|de compil",
        rf"{_NOT}.{{0,160}}(?:reverse|decompil|disassembl|analy[sz]e)",
        r"composition|chemical|structure",
    ),
    "nda_may_copy": (
        rf"{_NOT}.{{0,100}}{_COPY}|no copies",
        rf"{_COPY}.{{0,140}}(?:except|other than|save|unless|only|beyond)",
        rf"{_COPY}.{{0,160}}(?:necessary|required|needed|need to)",
        rf"{_COPY}.{{0,160}}{_CONSENT}|{_CONSENT}.{{0,120}}{_COPY}",
        rf"(?:\bmay|entitled to|permitted to) (?!not).{{0,30}}{_COPY}",
        r"(?:\bmay|entitled to|permitted to) (?:retain|keep).{0,40}cop(?:y|ies)",
        r"(?:copies|reproductions?).{0,100}(?:legend|notice|marked|property)",
        r"copies.{0,30}(?:made|make)|number of copies",
        r"(?:more|additional|further|than \w{1,15}) copies",
        rf"{_COPY}.{{0,100}}(?:other than|except|only).{{0,60}}purpose",
        rf"{_COPY}.{{0,60}}any (?:other )?purpose",
        _RETURN,
    ),
    "nda_share_with_employees": _SHARING,
    "nda_share_with_advisers": _SHARING,
    "nda_notice_if_compelled": (
        r"notif|notice|\binforms?\b|\badvises?\b",
        r"(?:law|court|order|subpoena|compel|government).{0,300}(?:notif|notice|\binforms?\b|\badvises?\b)",
        r"protective order|opportunity|contest|oppose|consult",
        r"prompt|immediate|prior|advance",
        r"(?:notif|notice|informed).{0,200}(?:\blaw|court|order|subpoena|compel|requirement)",
        r"legally|(?:required|compelled|obliged) (?:by|to disclose)",
        r"unauthori[sz]ed|misuse|loss",
    ),
    "nda_return_or_destroy": (
        rf"(?:upon|on|after|following|at|event of|within) (?:\w{{1,15}} ){{0,5}}{_END}",
        rf"{_END}.{{0,250}}{_RETURN}|{_RETURN}.{{0,250}}{_END}",
        r"completion|conclusion|no longer|\bend of|cessation|\bceases\b|completed",
        r"not to proceed|not (?:be )?consummated|decide|determine|not (?:wish|proceed|result)",
        r"request|demand",
        rf"(?:{_END}|completion|conclusion).{{0,80}}\bor\b.{{0,60}}(?:request|demand)",
        rf"(?:request|demand).{{0,70}}\bor\b.{{0,50}}(?:{_END}|completion|conclusion)",
        rf"{_END}.{{0,25}} of (?:this|the) (?:\w{{1,15}} )?(?:agreement|nda|contract)",
        r"employment|discussions|negotiations|relationship",
        r"earlier|whichever|first to occur",
        _RETURN,
        r"surviv|notwithstanding",
    ),
    "nda_may_retain": (
        r"(?:\bmay|(?:entitled|permitted|right|allowed) to|can) (?!not).{0,40}(?:retain|keep|kept|maintain)",
        r"archiv|back ?up|automatic",
        r"\b(?:one|single) (?:\w{1,15} ){0,2}copy",
        rf"{_NOT}.{{0,30}}(?:retain|keep|kept)|without (?:retain|keep)|(?:retain|keep) no\b",
        r"(?:all|any) (?:\w{1,15} ){0,2}(?:copies|reproductions)|copies thereof",
        rf"{_RETURN}.{{0,300}}(?:except|provided|save|unless|other than|however)",
        r"\blaw\b|regulat|compliance|legal",
        r"not (?:so |be )?(?:returned|destroyed)|notwithstanding (?:the|such|any) (?:return|destr)",
        r"certif",
        r"need not|not (?:be )?(?:required|obliged|obligated) to|not apply|will be held|shall be held",
        r"retention|internal|record keeping|dispute",
        _RETURN,
        r"practicable|feasible|possible",
    ),
    "nda_no_licence": (
        rf"(?:{_NOT}|nothing).{{0,200}}(?:licen[sc]e|rights?\b)",
        r"licen[sc]e",
        r"(?:remain|is|are|be) (?:\w{1,15} ){0,4}property",
        r"grant|confer|convey",
        r"title|ownership",
        r"warrant",
    ),
    "nda_no_solicitation": (
        r"solicit|entice|induce|recruit|poach",
        r"(?:solicit|entice|induce|recruit|hire|employ\b).{0,140}(?:employ|officer|staff|personnel)",
        r"(?:solicit|entice|induce|divert).{0,100}(?:customer|client|supplier)",
        r"(?:contact|communicat).{0,120}(?:employee|officer|staff)",
        rf"{_NOT}.{{0,200}}(?:solicit|entice|induce|recruit|hire|employ\b|offer (?:of )?employment)",
        r"prox(?:y|ies)|securities",
    ),
    "nda_survival": (
        r"surviv",
        rf"(?:after|following|from|beyond) (?:\w{{1,15}} ){{0,5}}(?:{_END}|end\b|completion|conclusion)",
        rf"(?:notwithstanding|despite|regardless|irrespective).{{0,60}}{_END}",
        rf"{_END}.{{0,120}}(?:not (?:affect|relieve|release)|without prejudice|continue|remain)",
        r"perpetu|indefinite|in time|at any time|all times|forever|thereafter",
        r"years?\b.{0,50}(?:disclosure|receipt)",
        r"(?:shall|will) (?:automatically )?(?:terminate|expire|cease)",
        r"trade secret|so long as|until",
        r"notwithstanding.{0,30}(?:return|destr)",
    ),
}
CUES = {question: tuple(map(re.compile, patterns)) for question, patterns in _PATTERNS.items()}
QUESTION_IDS = tuple(CUES)
