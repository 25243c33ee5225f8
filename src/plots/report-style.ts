// The report's style sheet. Nothing is told by colour alone, so the page also reads in print.

export const STYLE = `
*{box-sizing:border-box}
body{margin:0 auto;padding:1.5rem 1rem 3rem;max-width:62rem;font:16px/1.5 system-ui,sans-serif;color:#1b1e23;background:#fff;overflow-wrap:anywhere;print-color-adjust:exact}
h1{font-size:1.7rem;line-height:1.25;margin:0 0 .5rem}
h2{font-size:1.25rem;margin:2.5rem 0 .25rem;padding-top:1rem;border-top:1px solid #d9dde3}
h3{font-size:1rem;margin:1.5rem 0 .25rem}
p{margin:.25rem 0 .75rem;max-width:48rem}
.lead{font-size:1.15rem}
.note,small{color:#555d68}
.note{font-size:.92rem}
small{font-size:.8rem;font-weight:400}
.scroll{overflow-x:auto;background:linear-gradient(to left,#fff 40%,#fff0) right/3rem 100% no-repeat local,linear-gradient(to left,#0003,#0000) right/.8rem 100% no-repeat}
table{border-collapse:collapse;font-variant-numeric:tabular-nums;overflow-wrap:normal}
th,td{padding:.3rem .6rem;text-align:right;border-bottom:1px solid #e8ebef}
td{white-space:nowrap}
td small{display:block}
thead th{font-size:.85rem;color:#555d68;vertical-align:bottom}
tr>:first-child{position:sticky;left:0;text-align:left;background:#fff;padding-left:0}
th bdi{display:inline-block;width:max-content;max-width:min(14rem,36vw);overflow-wrap:anywhere}
tbody th{font-weight:500}
.ranking>div{display:grid;grid-template-columns:minmax(0,12rem) 4.5rem 1fr 8.5rem;gap:0 1rem;align-items:center;padding:.4rem 0;border-bottom:1px solid #e8ebef}
.ranking>div>:nth-child(even){text-align:right}
.bar{position:relative;height:1.1rem}
.bar span,.bar i{position:absolute}
.bar span{height:100%;background:#9cc7e4}
.bar i{top:25%;height:50%;border:solid #1b1e23;border-width:0 2px;background:linear-gradient(#1b1e23,#1b1e23) center/100% 2px no-repeat}
.better{background:#d7efe3}
.worse{background:#fbe3d4}
.cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(17rem,100%),1fr));gap:0 2rem}
.cards h3{margin-top:.75rem}
.cards table{width:100%;font-size:.92rem;overflow-wrap:anywhere}
.cards th{font-weight:400}
.cards th,.cards td{padding-block:.15rem}
.passage{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(17rem,100%),1fr));gap:.5rem;font-size:.95rem}
.passage>div{padding:.4rem .7rem;border:1px solid #d9dde3;border-radius:4px;break-inside:avoid}
.passage>:first-child{grid-column:1/-1;background:#f4f6f8}
.passage p{margin:0;max-width:none}
mark{background:#ffe49a;color:inherit;font-weight:600}
del{color:#a3261b;background:#fde8e5}
ins{color:#08508a;background:#dcecf9;text-decoration:none;font-style:italic}
ul{margin:0 0 .75rem;padding-left:1.2rem}
summary{cursor:pointer;margin:.5rem 0}
@media(max-width:40rem){
th,td{padding:.3rem .4rem;font-size:.88rem}
.ranking>div{grid-template-columns:1fr auto}
.ranking>div>:nth-child(4){width:7.5rem}
.ranking>div>:nth-child(2){justify-self:end}
}`;
