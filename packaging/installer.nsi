; The Windows installer. It installs for one user, so it needs no administrator.
; build_app.py writes app.nsh, with the names and the list of files.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include app.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\${COMMAND}"
!define PROGRAM "$INSTDIR\${WINDOW}.exe"
!define UNINSTALLER "$INSTDIR\Uninstall.exe"
!define SHORTCUT "$SMPROGRAMS\${NAME}.lnk"

Name "${NAME}"
OutFile "${OUTPUT}"
BrandingText "${NAME} ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${KEY}" InstallLocation

!define MUI_ICON app\icon.ico
!define MUI_UNICON app\icon.ico
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing, nor replaced, nor removed.
!macro WaitUntilClosed FILE
    ${DoWhile} ${FileExists} "${FILE}"
        ClearErrors
        FileOpen $0 "${FILE}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close ${NAME} first." /SD IDCANCEL IDRETRY +2
        Abort "${NAME} is still open, so nothing was changed."
    ${Loop}
!macroend

!macro WaitForBoth
    !insertmacro WaitUntilClosed "${PROGRAM}"
    !insertmacro WaitUntilClosed "$INSTDIR\${COMMAND}.exe"
!macroend

Section
    !insertmacro WaitForBoth
    ; Another version's libraries must not mix with these. With _?= it runs in place, and is awaited.
    ${If} ${FileExists} "${PROGRAM}"
    ${AndIf} ${FileExists} "${UNINSTALLER}"
        ExecWait '"${UNINSTALLER}" /S _?=$INSTDIR'
    ${EndIf}

    SetOutPath "$INSTDIR"
    File /r "${SOURCE}\*"
    WriteUninstaller "${UNINSTALLER}"
    SetOutPath "$DOCUMENTS" ; where the shortcut starts, and so where files are first saved
    CreateShortcut "${SHORTCUT}" "${PROGRAM}"

    WriteRegStr HKCU "${KEY}" DisplayName "${NAME}"
    WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${KEY}" DisplayIcon "${PROGRAM}"
    WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${KEY}" UninstallString '"${UNINSTALLER}"'
    WriteRegStr HKCU "${KEY}" QuietUninstallString '"${UNINSTALLER}" /S'
    WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${KEY}" NoModify 1
    WriteRegDWORD HKCU "${KEY}" NoRepair 1
SectionEnd

; Without /r, RMDir leaves a folder that holds anything of the user's.
Section Uninstall
    !insertmacro WaitForBoth
    !insertmacro RemoveOwnFiles
    Delete "${UNINSTALLER}"
    RMDir "$INSTDIR"
    Delete "${SHORTCUT}"
    DeleteRegKey HKCU "${KEY}"
SectionEnd
