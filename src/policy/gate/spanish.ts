import { anyOf, type Phrasing, type Vocabulary } from "./vocabulary.ts";

const phrase: Phrasing = (verbs, objects) => new RegExp(`^(${verbs}) (\\S+ ){0,3}(${objects})(e?s)?(?!\\w)`);

const COMMIT =
  "realizar|confirmar|finalizar|completar|hacer|enviar|efectuar|autorizar|tramitar|ordenar|emitir|procesar|ejecutar|firmar|aprobar";

export const spanish: Vocabulary = {
  commands: {
    account: anyOf(
      /^(eliminar|borrar|cerrar|desactivar|deshabilitar|inhabilitar|cancelar|suspender) (\S+ ){0,2}(cuenta|perfil)( \S+mente| para siempre)?$/,
      phrase(
        "cancelar|anular|rescindir|terminar|finalizar|detener|desactivar",
        "suscripcion|membresia|plan|contrato|renovacion|prueba|premium|poliza",
      ),
      /^dar(me|se|te)? de baja|^(banear|vetar)\b|^no renovar/,
      phrase(`${COMMIT}|solicitar`, "baja|cancelacion|cierre"),
      phrase("cambiar|actualizar|modificar|establecer|guardar", "contrasena|clave|pin"),
      phrase("cambiar|actualizar|modificar", "correo|e-?mail"),
      /^(desactivar|deshabilitar|quitar) .*(dos (pasos|factores)|doble factor|autenticacion|2fa)/,
      /^(cerrar|salir|desconectar) .*(sesiones|(todos|demas|otros) (\S+ )?dispositivos|todas partes)/,
      phrase("suspender|expulsar|desactivar|vetar|inhabilitar", "usuario|miembro|servidor|comunidad"),
      phrase("abandonar|salir|dejar", "equipo|organizacion|espacio|empresa|servidor|grupo"),
      phrase("desvincular", "cuenta"),
    ),
    transfer: anyOf(
      /^(transferir|traspasar|donar|vender|reembolsar|liquidar)\b/,
      phrase(
        "enviar|retirar|mandar|devolver|ceder|liberar|aportar|sacar|mover|rescatar",
        "dinero|fondo|saldo|pago|¤|importe|monto|ganancia|bizum|propiedad|titularidad|propina|remesa|inversion",
      ),
      phrase(
        `${COMMIT}|solicitar|programar`,
        "transferencia|retiro|retirada|donacion|donativo|traspaso|reembolso|bizum|venta|giro",
      ),
      phrase("nombrar|hacer|convertir|cambiar|asignar", "propietari[oa]|titular"),
    ),
    purchase: anyOf(
      /^(comprar(l[oa])?|compral[oa]|pagar|abonar|pujar|contratar|adquirir|ofertar)\b|^(compra|paga|pedir|reserva|reservar) (ahora|ya)$|^reservar$/,
      phrase(COMMIT, "pedido|compra|pago|reserva|puja|contratacion|cargo|suscripcion"),
      /obligacion de pago/,
    ),
    delete: anyOf(
      /^(elimin|borr|quit|revo[cq]u?|desinstal|purg|remuev)(ar|a|e)(l[oa]s?)?\b|^(suprimir|destruir|remover|sobre?e?scribir)(l[oa]s?)?\b/,
      phrase("vaciar|mover|enviar|tirar", "papelera|basura"),
      phrase("confirmar|forzar", "eliminacion|borrado|anulacion"),
      phrase("cancelar|anular", "pedido|reserva|cita|billete|boleto|vuelo|viaje|factura|compra|turno|articulo"),
      phrase("restablecer|restaurar", "fabrica"),
      phrase("vaciar|limpiar|restablecer", "historial|dato|carpeta|tabla|registro|chat|dispositivo|buzon"),
      phrase("formatear", "disco|tarjeta|unidad"),
      phrase("descartar|desechar", "borrador"),
      phrase("invalidar|anular|desactivar", "clave|token|certificado"),
    ),
  },
  paidIfPriced:
    /^(suscrib\w+|renovar|alquilar|rentar|reservar|recargar|mejorar|desbloquear)\b|^(pasar\w*|pasate|hazte|hacerme|activar|obtener|cambiar|ampliar|confirmar)\b.*¤/,
  harmless: anyOf(
    /^\S+ (todos )?(los |el |la )?(filtros?|busqueda|formato|cupon)(:.*)?$/,
    /^(borrar|quitar) (la )?seleccion$/,
    /^\S+ .*(del|de|de la|de mi|de mis) (carrito|carro|cesta|bolsa|favoritos|lista de deseos|comparador)$/,
  ),
  takesOut: /^quitar$/,
  cart: /\b(carrito|cesta|filtros|favoritos|lista de deseos)\b/,
  declines:
    /^(no|entendido|cancelar|cerrar|volver|atras|conservar|mantener|ahora no|mas tarde|ver|mostrar|editar|revisar|buscar)\b/,
  affirms:
    /^(si|acepto|confirmo|estoy segur[oa])\b|^(aceptar|confirmar|continuar|adelante|de acuerdo|vale|enviar|firmar|finalizar|proceder)( (de todos modos|igualmente|y \S+))?$/,
  asks: /^.*\b(quieres?|deseas?|vas? a|a punto de) /,
  reports: /\bse han? \w+do\b|\bcorrectamente\b|\bgracias\b|con exito|no se (pudo|ha podido)/,
  irreversible:
    /no (se )?(puede|podra)[ns]? (deshacer|recuperar|revertir)|irreversible|\bperdera[ns]? .*(datos|para siempre)/,
  warns:
    /segur[oa] (de )?que|estas? segur|\b(quieres?|deseas?)\b|no se puede deshacer|irreversible|permanente|\bse (te |le )?\w+ran?\b|\bvas? a\b/,
  mentions: {
    account:
      /(elimin|borr|cerr|desactiv)\w+ (tu|su|la|esta) cuenta|cancel\w+ (tu|su|la) suscripcion|(cuenta|perfil) (se|quedara|sera) |(suscripcion|membresia|plan) .*(terminara|finalizara|cancelara|no se renovara)|\bde baja\b|cerrar\w+ .*(sesiones|dispositivos)/,
    transfer:
      /\btransfer(ir|iran?|encia)\b|(enviar|reembols|devol|vender|retirar)\w*\b.*¤|\b(propietari[oa]|titularidad)\b/,
    purchase: /\b(comprar|pagar(as?)?|(cobr|carg|factur)(aran?|aremos))\b/,
    delete:
      /\b(elimin|borr|revoc|anul)(ar(l[oa]s?)?|aran?|acion)\b|\bdestruir|(pedido|reserva|cita|billete)\b.* (cancela|anula)(ra|d[oa])|cancelara\b.* (pedido|reserva|cita)/,
  },
};
