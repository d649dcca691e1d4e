; The Windows installer. build.py defines VERSION, BUILD, ICON, LICENCE, OUTPUT and perhaps SIGN.
;   /S  silently    /FORBIDDOWNLOADS  no model downloads for anyone    /D=folder  last, and without quotes

Unicode true
ManifestDPIAware true
RequestExecutionLevel admin
SetCompressor lzma
Name "Reviewer"
OutFile "${OUTPUT}"
InstallDir "$PROGRAMFILES64\Reviewer"
BrandingText "Reviewer ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Reviewer"
VIAddVersionKey FileDescription "Reviewer installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "GNU Affero General Public License, version 3"
!ifdef SIGN
    !finalize '${SIGN} "%1"' = 0
    !uninstfinalize '${SIGN} "%1"' = 0
!endif

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh
!include WordFunc.nsh
!include x64.nsh

!define CLASSES "Software\Classes"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Reviewer"
!define POLICY "Software\Policies\Reviewer"
!define ENVIRONMENT "System\CurrentControlSet\Control\Session Manager\Environment"
!define IN_USE 1618  ; Deployment tools try again later on this status.

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_COMPONENTSPAGE_NODESC
!insertmacro MUI_PAGE_LICENSE "${LICENCE}"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro RefuseIfRunning PROGRAM
    ${If} ${FileExists} "$INSTDIR\${PROGRAM}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a
        ${If} ${Errors}
            MessageBox MB_ICONSTOP "Reviewer is running. Close it, and try again." /SD IDOK
            SetErrorLevel ${IN_USE}
            Quit
        ${EndIf}
        FileClose $0
    ${EndIf}
!macroend

; Only what is ours, in case the folder holds anything else.
!macro RemoveProgram
    !insertmacro RefuseIfRunning reviewerw.exe
    !insertmacro RefuseIfRunning reviewer.exe
    ${If} ${FileExists} "$INSTDIR\reviewerw.exe"
        RMDir /r "$INSTDIR\_internal"
    ${EndIf}
    Delete "$INSTDIR\reviewer.exe"
    Delete "$INSTDIR\reviewerw.exe"
!macroend

; SIGN is + or -. NSIS cannot hold a long Path whole, and then leaves it alone.
!macro ChangePath SIGN
    ReadRegStr $0 HKLM "${ENVIRONMENT}" Path
    StrLen $1 "$0;;;;$INSTDIR"
    IntOp $1 $1 + 16
    ${If} $0 != ""
    ${AndIf} $1 < ${NSIS_MAX_STRLEN}
        ${WordAdd} "$0" ";" "${SIGN}$INSTDIR" $0
        WriteRegExpandStr HKLM "${ENVIRONMENT}" Path $0
        SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
    ${EndIf}
!macroend

!macro FileType NAME WORDS
    WriteRegStr HKLM "${CLASSES}\${NAME}" "" "${WORDS}"
    WriteRegStr HKLM "${CLASSES}\${NAME}\DefaultIcon" "" "$INSTDIR\reviewerw.exe,0"
    ; Explorer would start a window for each of several files.
    WriteRegStr HKLM "${CLASSES}\${NAME}\shell\open" MultiSelectModel Single
    WriteRegStr HKLM "${CLASSES}\${NAME}\shell\open\command" "" '"$INSTDIR\reviewerw.exe" "%1"'
!macroend

!macro ForEachContractType ACTION VALUE
    ${ACTION} HKLM "${CLASSES}\.pdf\OpenWithProgids" Reviewer.Contract ${VALUE}
    ${ACTION} HKLM "${CLASSES}\.docx\OpenWithProgids" Reviewer.Contract ${VALUE}
    ${ACTION} HKLM "${CLASSES}\.doc\OpenWithProgids" Reviewer.Contract ${VALUE}
!macroend

!macro TellExplorer
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section "Reviewer"
    SectionIn RO
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${BUILD}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Reviewer.lnk" "$INSTDIR\reviewerw.exe"
    !insertmacro ChangePath +

    !insertmacro FileType Reviewer.Matter "Reviewer matter"
    !insertmacro FileType Reviewer.Contract "Contract"
    WriteRegStr HKLM "${CLASSES}\.reviewer" "" Reviewer.Matter
    WriteRegStr HKLM "${CLASSES}\.reviewer-share" "" Reviewer.Matter
    !insertmacro ForEachContractType WriteRegStr '""'
    !insertmacro TellExplorer

    WriteRegStr HKLM "${LISTED}" DisplayName "Reviewer"
    WriteRegStr HKLM "${LISTED}" DisplayVersion "${VERSION}"
    WriteRegStr HKLM "${LISTED}" DisplayIcon "$INSTDIR\reviewerw.exe"
    WriteRegStr HKLM "${LISTED}" InstallLocation "$INSTDIR"
    WriteRegStr HKLM "${LISTED}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKLM "${LISTED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKLM "${LISTED}" NoModify 1
    WriteRegDWORD HKLM "${LISTED}" NoRepair 1
SectionEnd

; Neither an upgrade nor uninstalling lifts this.
Section /o "Forbid model downloads for all users" Forbid
    WriteRegDWORD HKLM "${POLICY}" ForbidDownloads 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Reviewer.lnk"
    !insertmacro ChangePath -
    DeleteRegKey HKLM "${CLASSES}\.reviewer"
    DeleteRegKey HKLM "${CLASSES}\.reviewer-share"
    DeleteRegKey HKLM "${CLASSES}\Reviewer.Matter"
    DeleteRegKey HKLM "${CLASSES}\Reviewer.Contract"
    !insertmacro ForEachContractType DeleteRegValue ""
    !insertmacro TellExplorer
    DeleteRegKey HKLM "${LISTED}"
SectionEnd

Function .onInit
    ${IfNot} ${RunningX64}
        MessageBox MB_ICONSTOP "Reviewer needs 64-bit Windows." /SD IDOK
        Abort
    ${EndIf}
    SetRegView 64
    SetShellVarContext all
    ReadRegStr $0 HKLM "${LISTED}" InstallLocation
    ${If} $0 != ""
        StrCpy $INSTDIR $0  ; An upgrade goes where the last version is.
    ${EndIf}
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 /FORBIDDOWNLOADS $1
    ${IfNot} ${Errors}
        !insertmacro SelectSection ${Forbid}
    ${EndIf}
FunctionEnd

Function un.onInit
    SetRegView 64
    SetShellVarContext all
FunctionEnd
