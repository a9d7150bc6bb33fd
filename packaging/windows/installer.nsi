; Installs for the current user alone, so it needs no administrator. bundling/windows.py passes the values.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
!ifndef NSIS_WIN32_MAKENSIS
  ; For check-wine, which has no 32-bit Wine.
  Target amd64-unicode
!endif
SetCompressor /SOLID lzma
; Large enough to see that the two programs hold the same 27 MB of code.
SetCompressorDictSize 64
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\playlistgen"
!define CLASSES "Software\Classes"

Name playlistgen
OutFile "${OUTPUT}"
; The library is in $LOCALAPPDATA\playlistgen, which nothing here touches.
InstallDir "$LOCALAPPDATA\Programs\playlistgen"

!define MUI_ICON "${WORK}\icon.ico"
!define MUI_UNICON "${WORK}\icon.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\playlistgenw.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "playlistgen will be removed. Your music, and all that you taught it, are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; This adds the app to "Open with", and leaves the default alone.
!macro Offer ending
  WriteRegStr HKCU "${CLASSES}\${ending}\OpenWithProgids" playlistgen.music ""
!macroend

!macro Withdraw ending
  DeleteRegValue HKCU "${CLASSES}\${ending}\OpenWithProgids" playlistgen.music
!macroend

; A program that is running cannot be opened for writing.
!macro WaitForExit program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL "playlistgen is running. Quit it, then choose Retry." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

!macro RemoveProgram
  !insertmacro WaitForExit playlistgenw.exe
  !insertmacro WaitForExit playlistgen.exe
  ${If} ${FileExists} "$INSTDIR\playlistgenw.exe"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\playlistgen.exe"
  Delete "$INSTDIR\playlistgenw.exe"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\playlistgen.lnk" "$INSTDIR\playlistgenw.exe"

  WriteRegStr HKCU "${CLASSES}\playlistgen.music" "" "Music"
  WriteRegStr HKCU "${CLASSES}\playlistgen.music\DefaultIcon" "" "$INSTDIR\playlistgenw.exe,0"
  WriteRegStr HKCU "${CLASSES}\playlistgen.music\shell\open" FriendlyAppName playlistgen
  ; Or Explorer offers to open at most 15 files at once.
  WriteRegStr HKCU "${CLASSES}\playlistgen.music\shell\open" MultiSelectModel Player
  WriteRegStr HKCU "${CLASSES}\playlistgen.music\shell\open\command" "" '"$INSTDIR\playlistgenw.exe" play "%1"'
  !define EACH Offer
  !include "${WORK}\types.nsh"
  !insertmacro TellExplorer

  WriteRegStr HKCU "${UNINSTALL}" DisplayName playlistgen
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "$INSTDIR\playlistgenw.exe,0"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
  ${GetSize} "$INSTDIR" /S=0K $0 $1 $2
  WriteRegDWORD HKCU "${UNINSTALL}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\playlistgen.lnk"
  !define /redef EACH Withdraw
  !include "${WORK}\types.nsh"
  DeleteRegKey HKCU "${CLASSES}\playlistgen.music"
  DeleteRegKey HKCU "${UNINSTALL}"
  !insertmacro TellExplorer
SectionEnd
