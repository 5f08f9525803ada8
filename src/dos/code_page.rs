//! Decodes the non-ASCII characters of DOS code pages.

/// The characters of bytes 80h to AFh, B0h to DFh and E0h to FFh. A `?` marks a box-drawing
/// character, which no key types.
type CodePageTable = [&'static str; 3];

const US: CodePageTable = [
    "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»",
    "",
    "αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤??÷≈°∙·√ⁿ²?\u{A0}",
];
const WESTERN_EUROPEAN: CodePageTable = [
    "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»",
    "?????ÁÂÀ©????¢¥???????ãÃ???????¤ðÐÊËÈıÍÎÏ????¦Ì?",
    "ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{AD}±‗¾¶§÷¸°¨·¹³²?\u{A0}",
];
const CENTRAL_EUROPEAN: CodePageTable = [
    "ÇüéâäůćçłëŐőîŹÄĆÉĹĺôöĽľŚśÖÜŤťŁ×čáíóúĄąŽžĘę¬źČş«»",
    "?????ÁÂĚŞ????Żż???????Ăă???????¤đĐĎËďŇÍÎě????ŢŮ?",
    "ÓßÔŃńňŠšŔÚŕŰýÝţ´\u{AD}˝˛ˇ˘§÷¸°¨˙űŘř?\u{A0}",
];
const PORTUGUESE: CodePageTable = ["ÇüéâãàÁçêÊèÍÔìÃÂÉÀÈôõòÚùÌÕÜ¢£Ù₧ÓáíóúñÑªº¿Ò¬½¼¡«»", "", US[2]];
const CANADIAN: CodePageTable = ["ÇüéâÂà¶çêëèïî‗À§ÉÈÊôËÏûù¤ÔÜ¢£ÙÛƒ¦´óú¨¸³¯Î⌐¬½¼¾«»", "", US[2]];
const NORDIC: CodePageTable = ["ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø₧ƒáíóúñÑªº¿⌐¬½¼¡«¤", "", US[2]];
const RUSSIAN: CodePageTable = [
    "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯабвгдежзийклмноп",
    "",
    "рстуфхцчшщъыьэюяЁёЄєЇїЎў°∙·√№¤?\u{A0}",
];

/// Returns the character for `byte` in `code_page`. An unknown code page decodes only ASCII.
pub fn decode(code_page: u16, byte: u8) -> Option<char> {
    let table = match (code_page, byte) {
        (_, ..0x80) => return Some(byte.into()),
        (858, 0xD5) => return Some('€'),
        (437, _) => &US,
        (850 | 858, _) => &WESTERN_EUROPEAN,
        (852, _) => &CENTRAL_EUROPEAN,
        (860, _) => &PORTUGUESE,
        (863, _) => &CANADIAN,
        (865, _) => &NORDIC,
        (866, _) => &RUSSIAN,
        _ => return None,
    };
    let index = usize::from(byte - 0x80);
    table[index / 48].chars().nth(index % 48).filter(|&character| character != '?')
}
